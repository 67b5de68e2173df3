"use strict";

// The render passes: a bar of the usual frame, a table, and a stacked chart on the other charts' time axis.

const passColour = (index) => `pass-${index}`;

function showPassBar({ lines, unit }) {
	for (const line of lines) {
		const part = add(byId("pass-bar"), "div", line.percent >= 12 ? line.title : "");
		part.title = `${line.title}: ${figure(line.cost)} ${unit}`;
		Object.assign(part.style, { flexGrow: line.percent ?? 0, background: `var(--${passColour(line.colour)})` });
	}
}

function addPassRow(cost, share, draws, counters) {
	const row = add(byId("passes"), "tr");
	add(row, "td");
	[figure(cost), share, figure(draws), ...counters].forEach((text, i) => add(row, "td", text, i < 3 ? "number" : "number spare"));
	return row;
}

// A folded line opens to show its passes.
function showPassTable({ lines, unit, column }) {
	const names = Object.keys(report.passes[0].counters);
	const unitOf = (name) => report.counters.find((counter) => counter.name === name)?.unit;
	const countersOf = (pass) => names.map((name) => pass ? figure(pass.counters[name], unitOf(name)) : "");
	[unit, "Share", "Draws", ...names].forEach((name, i) => add(byId("pass-headings"), "th", name, i < 3 ? "number" : "number spare"));
	for (const line of lines) {
		const passes = line.passes.map((index) => report.passes[index]);
		const share = line.percent === null ? "–" : `${line.percent.toFixed(0)}%`;
		const cell = addPassRow(line.cost, share, line.draw_calls, countersOf(passes.length === 1 && passes[0])).cells[0];
		addKey(cell, line.title, passColour(line.colour));
		add(cell, "span", line.presence < 0.95 ? ` in ${(100 * line.presence).toFixed(0)}% of frames` : "", "quiet");
		if (passes.length > 1) {
			const rows = passes.map((pass) => {
				const row = addPassRow(pass[column] ?? pass.counters[column], "", pass.draw_calls, countersOf(pass));
				row.cells[0].textContent = pass.name;
				return Object.assign(row, { className: "step quiet", hidden: true });
			});
			add(cell, "button", "show each").onclick = () => rows.forEach((row) => (row.hidden = !row.hidden));
		}
	}
}

function createPassChart({ lines, unit, points }) {
	const box = add(byId("counter-charts"), "div", "", "counter");
	box.id = "pass-chart";
	add(add(add(box, "div", "", "heading"), "h2", "Passes"), "span", unit, "quiet");
	const legend = add(box, "div", "", "legend");
	const other = points[0].length - 2;
	// In the frame's order, from the bottom up.
	const bands = [...lines.filter((line) => line.colour < other), { title: "other passes", colour: other }]
		.filter((band) => points.some((point) => point[band.colour + 1] > 0));
	const totalOf = (point) => point.slice(1).reduce((sum, cost) => sum + cost);

	// Only some frames are broken up. Each stands for the frames since the one before.
	let next = 0;
	const pointOfRow = times.map((time, row) => {
		while (next < points.length - 1 && points[next][0] < time - 1e-7) {
			next++;
		}
		return isPause(row) ? null : points[next];
	});

	function plotBands({ drawingContext: context, dygraph: chart, points: shown }) {
		const colours = bands.map((band) => colourOf(passColour(band.colour)));
		let left = null;
		shown.forEach(({ idx: row }, i) => {
			const point = pointOfRow[row];
			left = point ? left ?? Math.floor(chart.toDomXCoord(startOf(row))) : null;
			if (point && (i === shown.length - 1 || pointOfRow[row + 1] !== point)) {
				const right = Math.ceil(chart.toDomXCoord(times[row]));
				let below = 0;
				bands.forEach((band, j) => {
					const bottom = chart.toDomYCoord(below);
					below += point[band.colour + 1];
					context.fillStyle = colours[j];
					context.fillRect(left, bottom, right - left, chart.toDomYCoord(below) - bottom);
				});
				left = null;
			}
		});
	}

	function readout(row) {
		legend.replaceChildren();
		for (const band of bands) {
			addKey(legend, row < 0 ? band.title : `${band.title}: ${figure(pointOfRow[row][band.colour + 1])}`, passColour(band.colour));
		}
	}
	// A frame that loads would flatten all the others.
	const totals = points.map(totalOf).sort((a, b) => a - b);
	const ceiling = 2 * totals[Math.floor((totals.length - 1) * 0.9)];
	const values = pointOfRow.map((point) => point && Math.min(totalOf(point), ceiling));
	const element = box.insertBefore(add(box, "div", "", "chart"), legend);
	createChart(element, [{ values }], unit, readout, { includeZero: true, plotter: plotBands });
}

function showPasses() {
	const passes = report.pass_chart;
	byId("pass-section").hidden = !passes;
	if (passes) {
		byId("pass-heading").textContent = passes.heading;
		showPassBar(passes);
		showPassTable(passes);
		if (passes.points.length > 0) {
			createPassChart(passes);
		}
	}
}
