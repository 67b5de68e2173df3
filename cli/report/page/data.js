"use strict";

// The data, and what the other scripts share. Text from the capture reaches
// the page only as text nodes.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const [frameNumbers, , times, frameMs, ...counterSeries] =
	JSON.parse(byId("series").textContent);

// A sensor fills only the rows in which it was read. Its reading holds until the next.
function hold(values) {
	let last = null;
	return values.map((value, row) => (last = frameNumbers[row] === null ? null : value ?? last));
}

report.counters.forEach((counter, i) => {
	counter.held = counter.samples < report.frames / 2;
	counter.values = counter.held ? hold(counterSeries[i]) : counterSeries[i];
});

function add(parent, tag, text = "", className = "") {
	const child = parent.appendChild(document.createElement(tag));
	child.textContent = text;
	child.className = className;
	return child;
}

function colourOf(name) {
	return getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
}

function addKey(parent, text, colour, shape = "dot") {
	add(parent, "span", text, `key ${shape}`).style.setProperty("--colour", `var(--${colour})`);
}

const plainFigure = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, roundingPriority: "morePrecision", maximumFractionDigits: 0 });

// Large values take the prefixes of the metric system.
function figure(value, unit) {
	if (!Number.isFinite(value)) {
		return "–";
	}
	const bytes = unit === "bytes";
	if (Math.abs(value) < (bytes ? 1e3 : 1e5)) {
		return plainFigure.format(value);
	}
	const step = Math.min(Math.floor(Math.log10(Math.abs(value)) / 3), 5);
	return `${+(value / 1000 ** step).toPrecision(bytes ? 3 : 4)}${bytes ? " " : ""}${" kMGTP"[step]}${bytes ? "B" : ""}`;
}
