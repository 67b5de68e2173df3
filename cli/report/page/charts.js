"use strict";

// The frame-time chart and the counters' charts, which share one time axis.

const FRAME_PARTS = { cpu_ms: "cpu", gpu_ms: "gpu", gpu_busy_ms: "sync", swap_ms: "present" };

const charts = [];
let chartLink = null;

function linkCharts() {
	if (charts.length > 1) {
		chartLink = Dygraph.synchronize(charts, { range: false });
	}
}

function unlinkCharts() {
	chartLink?.detach();
	chartLink = null;
}

function drawMarks(context, area, chart, labelled) {
	context.save();
	context.strokeStyle = context.fillStyle = colourOf("quiet");
	context.font = "12px system-ui, sans-serif";
	context.setLineDash([3, 3]);
	let freeFrom = -Infinity;
	for (const mark of report.marks) {
		const x = chart.toDomXCoord(mark.time_s);
		context.beginPath();
		context.moveTo(x, area.y);
		context.lineTo(x, area.y + area.h);
		context.stroke();
		if (labelled && x >= freeFrom) {
			context.fillText(mark.label, x + 5, area.y + 12);
			freeFrom = x + 5 + context.measureText(mark.label).width;
		}
	}
	context.restore();
}

function drawHitches(context, chart) {
	for (const hitch of report.hitches) {
		const [x, y] = chart.toDomCoords(hitch.time_s, hitch.frame_ms);
		context.fillStyle = colourOf(hitch.cause);
		context.beginPath();
		context.arc(x, y, 5, 0, 2 * Math.PI);
		context.fill();
	}
}

// Lines join a sensor's rare readings across null, but break at NaN.
const isPause = (row) => frameNumbers[row] === null;

// dygraphs treats labels as HTML, so it gets numbers in place of names.
function createChart(element, series, options) {
	const rows = times.map((time, i) => [time, ...series.map((values) => isPause(i) ? NaN : values[i])]);
	const chart = new Dygraph(element, rows, {
		labels: ["time", ...series.map((_, i) => String(i))],
		dateWindow: charts[0]?.isZoomed("x") ? charts[0].xAxisRange() : null,
		legend: "always",
		connectSeparatedPoints: true,
		axisLineColor: colourOf("line"),
		gridLineColor: colourOf("line"),
		axisLabelFontSize: 11,
		xRangePad: 6,
		axes: {
			x: { drawGrid: false, axisLabelFormatter: (s) => `${+s.toFixed(4)} s` },
			y: { axisLabelWidth: 50, pixelsPerLabel: Math.min(element.clientHeight / 6, 28), axisLabelFormatter: figure },
		},
		underlayCallback: (context, area, chart) => drawMarks(context, area, chart, false),
		...options,
	});
	unlinkCharts();
	charts.push(chart);
	linkCharts();
	return chart;
}

const hoveredRow = (legend) => legend.x === undefined ? -1 : legend.dygraph.getRowForX(legend.x);

// On a logarithmic scale, parts of a frame that are near 0 would take it all.
function frameScale() {
	const logscale = byId("logarithmic").checked;
	return { logscale, includeZero: !logscale, valueRange: logscale ? [report.frame_ms.p50 / 10, report.frame_ms.max * 1.5] : null };
}

function createFrameChart() {
	// One long hitch would flatten all the other frames.
	byId("logarithmic").checked = report.frame_ms.p50 > 0 && report.frame_ms.max > 25 * report.frame_ms.p50;
	byId("logarithmic").onchange = () => charts[0].updateOptions(frameScale());

	const lines = report.counters
		.filter((counter) => Object.hasOwn(FRAME_PARTS, counter.name) && counter.samples > 0)
		.map((counter) => ({ ...counter, colour: colourOf(FRAME_PARTS[counter.name]) }));
	lines.unshift({ name: "frame_ms", values: frameMs, colour: colourOf("accent") });

	createChart(byId("frame-chart"), lines.map((line) => line.values), {
		colors: lines.map((line, i) => i === 0 ? line.colour : `${line.colour}a0`),
		series: { 0: { strokeWidth: 1.5, fillGraph: true } },
		fillAlpha: 0.12,
		...frameScale(),
		labelsDiv: byId("frame-legend"),
		underlayCallback(context, area, chart) {
			drawMarks(context, area, chart, true);
			drawHitches(context, chart);
		},
		legendFormatter(legend) {
			const row = hoveredRow(legend);
			const keys = document.createElement("div");
			for (const line of lines) {
				addKey(keys, row < 0 ? line.name : `${line.name} ${figure(line.values[row])}`, line.colour);
			}
			if (row >= 0 && !isPause(row)) {
				add(keys, "b", `frame ${frameNumbers[row]}`);
			}
			return keys.innerHTML;
		},
	});
}

// Returns a function that removes the chart.
function createCounterChart(counter) {
	const box = add(byId("counter-charts"), "div", "", "counter");
	const heading = add(box, "div", "", "heading");
	add(add(heading, "h2", counter.name), "span", counter.unit, "quiet");
	const chart = createChart(add(box, "div", "", "chart"), [counter.values], {
		colors: [colourOf("accent")],
		fillGraph: true,
		includeZero: true,
		labelsDiv: add(heading, "div", "", "legend"),
		legendFormatter: (legend) => hoveredRow(legend) < 0 ? "" : figure(counter.values[hoveredRow(legend)]),
	});
	return () => {
		unlinkCharts();
		charts.splice(charts.indexOf(chart), 1);
		linkCharts();
		chart.destroy();
		box.remove();
	};
}

function jumpTo(time) {
	const later = times.findIndex((other) => other >= time - 1e-7);
	const row = later < 0 ? times.length - 1 : later;
	const reach = 25;
	charts[0].updateOptions({
		dateWindow: [times[Math.max(row - reach, 0)], times[Math.min(row + reach, times.length - 1)]],
		...frameScale(),
	});
	charts.forEach((chart) => chart.setSelection(row));
	byId("timeline").scrollIntoView({ block: "nearest" });
}

byId("reset").onclick = () => charts.forEach((chart, i) =>
	chart.updateOptions({ dateWindow: null, valueRange: null, ...(i === 0 && frameScale()) }));
