"use strict";

// The data, and what the other scripts share. Text from the capture reaches
// the page only as text nodes.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const [frameNumbers, , times, frameMs, ...counterSeries] =
	JSON.parse(byId("series").textContent);
report.counters.forEach((counter, i) => (counter.values = counterSeries[i]));

function add(parent, tag, text = "", className = "") {
	const child = parent.appendChild(document.createElement(tag));
	child.textContent = text;
	child.className = className;
	return child;
}

function colourOf(name) {
	return getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
}

function addKey(parent, text, colour) {
	add(parent, "span", text, "key").style.setProperty("--colour", colour);
}

const plainFigure = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, roundingPriority: "morePrecision", maximumFractionDigits: 0 });
const compactFigure = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, notation: "compact" });

function figure(value) {
	if (!Number.isFinite(value)) {
		return "–";
	}
	return (Math.abs(value) < 1e5 ? plainFigure : compactFigure).format(value);
}
