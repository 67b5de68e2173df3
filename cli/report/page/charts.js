"use strict";

// The frame-time chart and the counters' charts, which share one time axis.

const FRAME_PARTS = { cpu_ms: "cpu-line", gpu_ms: "gpu-line", gpu_busy_ms: "busy-line", swap_ms: "swap-line" };

const charts = [];
let chartLink = null;

// What each chart does to show the values of a row, or of none for -1.
const readouts = new Map();

// The row whose values stay when the mouse is elsewhere.
let chosenRow = -1;

const isPause = (row) => frameNumbers[row] === null;

// The frame that was under way at this time.
function rowAt(time) {
	const row = times.findIndex((end) => end >= time - 1e-7);
	return row < 0 ? times.length - 1 : row;
}

function startOf(row) {
	return row > 0 && !isPause(row - 1) ? times[row - 1] : times[row] - frameMs[row] / 1000;
}

function showValues(row) {
	readouts.forEach((readout) => readout(row >= 0 && !isPause(row) ? row : -1));
}

function choose(row) {
	chosenRow = row;
	const hitch = report.hitches.find((each) => Math.abs(each.time_s - times[row]) < 1e-7);
	byId("chosen").textContent = hitch
		? `Frame ${hitch.frame} took ${figure(hitch.frame_ms)} ms, not the usual ${figure(hitch.usual_ms)}: ${hitch.evidence}.`
		: "";
	showValues(row);
	redraw();
}

function redraw() {
	charts.forEach((chart) => chart.updateOptions({ axisLineColor: colourOf("line"), gridLineColor: colourOf("line") }));
}

function linkCharts() {
	if (charts.length > 1) {
		chartLink = Dygraph.synchronize(charts, { range: false, selection: false });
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

function drawChosen(context, area, chart) {
	if (chosenRow >= 0) {
		const left = chart.toDomXCoord(startOf(chosenRow));
		context.fillStyle = colourOf("chosen");
		context.fillRect(left - 1, area.y, chart.toDomXCoord(times[chosenRow]) - left + 2, area.h);
	}
}

function drawLoading(context, area, chart) {
	context.fillStyle = colourOf("page");
	for (const { kind, from_s: from, duration_s: duration } of report.episodes) {
		if (kind === "loading") {
			const left = chart.toDomXCoord(from);
			context.fillRect(left, area.y, chart.toDomXCoord(from + duration) - left, area.h);
		}
	}
}

function drawHitches(context, chart) {
	for (const hitch of report.hitches) {
		const [x, y] = chart.toDomCoords(hitch.time_s - hitch.frame_ms / 2000, hitch.frame_ms);
		context.fillStyle = colourOf(hitch.cause);
		context.beginPath();
		context.arc(x, y, 5, 0, 2 * Math.PI);
		context.fill();
	}
}

// A value holds for the whole of the frame that ends at its time.
function plotSteps({ drawingContext: context, dygraph: chart, points, plotArea: area }, line) {
	context.save();
	context.strokeStyle = colourOf(line.colour);
	context.lineWidth = line.width ?? 1;
	context.beginPath();
	let joined = false;
	for (const { idx: row } of points) {
		const known = line.values[row] !== null;
		if (known) {
			// A logarithmic axis has no place for 0.
			const y = chart.toDomYCoord(line.values[row]);
			const level = Number.isFinite(y) ? y : area.y + area.h;
			context[joined ? "lineTo" : "moveTo"](chart.toDomXCoord(startOf(row)), level);
			context.lineTo(chart.toDomXCoord(times[row]), level);
		}
		joined = known;
	}
	context.stroke();
	context.restore();
}

function followPointer(element, chart, readout) {
	const cursor = add(element, "div", "", "cursor");
	readouts.set(chart, (row) => {
		const area = chart.getArea();
		const x = row < 0 ? NaN : chart.toDomXCoord((startOf(row) + times[row]) / 2);
		cursor.hidden = !(x >= area.x && x <= area.x + area.w);
		cursor.style.left = `${x}px`;
		readout(row);
	});
	const rowUnder = (event) => rowAt(chart.toDataXCoord(event.clientX - element.getBoundingClientRect().left));
	let pressedAt;
	element.onpointerdown = (event) => (pressedAt = event.clientX);
	element.onpointermove = (event) => event.pointerType === "touch" || showValues(rowUnder(event));
	element.onpointerleave = () => showValues(chosenRow);
	// A swipe ends in pointercancel, and a drag that zooms ends elsewhere.
	element.onpointerup = (event) => Math.abs(event.clientX - pressedAt) < 3 && choose(rowUnder(event));
}

function createChart(element, lines, unit, readout, options) {
	// Touches are left to the browser, so that a swipe scrolls the page.
	const { touchstart, touchmove, touchend, ...mouseOnly } = Dygraph.defaultInteractionModel;
	const rows = times.map((time, i) => [time, ...lines.map((line) => isPause(i) ? NaN : line.values[i])]);
	const chart = new Dygraph(element, rows, {
		// dygraphs treats labels as HTML, so it gets numbers in place of names.
		labels: ["time", ...lines.map((_, i) => String(i))],
		dateWindow: charts[0]?.isZoomed("x") ? charts[0].xAxisRange() : null,
		interactionModel: mouseOnly,
		// The first line is drawn last, so that it lies on top.
		plotter: (event) => plotSteps(event, lines.at(-1 - event.seriesIndex)),
		legend: "never",
		highlightCircleSize: 0,
		axisLineColor: colourOf("line"),
		gridLineColor: colourOf("line"),
		axisLabelFontSize: 11,
		xRangePad: 6,
		axes: {
			x: { drawGrid: false, axisLabelFormatter: (s) => `${+s.toFixed(4)} s` },
			y: {
				axisLabelWidth: 50,
				pixelsPerLabel: Math.min(element.clientHeight / 6, 28),
				axisLabelFormatter: (value) => figure(value, unit),
			},
		},
		underlayCallback(context, area, chart) {
			drawChosen(context, area, chart);
			drawMarks(context, area, chart, false);
		},
		zoomCallback() {
			fitBudget();
			showValues(chosenRow);
		},
		...options,
	});
	followPointer(element, chart, readout);
	unlinkCharts();
	charts.push(chart);
	linkCharts();
	showValues(chosenRow);
	return chart;
}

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
		.map((counter) => ({ ...counter, colour: FRAME_PARTS[counter.name] }));
	lines.unshift({ name: "frame_ms", values: frameMs, colour: "accent", width: 1.75 });

	function readout(row) {
		const legend = byId("frame-legend");
		legend.replaceChildren();
		for (const line of lines) {
			addKey(legend, row < 0 ? line.name : `${line.name} ${figure(line.values[row])}`, line.colour, "line");
		}
		if (row >= 0) {
			add(legend, "b", `frame ${frameNumbers[row]}`);
		}
	}
	createChart(byId("frame-chart"), lines, "ms", readout, {
		...frameScale(),
		underlayCallback(context, area, chart) {
			drawLoading(context, area, chart);
			drawChosen(context, area, chart);
			drawMarks(context, area, chart, true);
			drawHitches(context, chart);
		},
	});

	const causes = new Set(report.hitches.map((hitch) => hitch.cause));
	if (causes.size > 0) {
		add(byId("hitch-key"), "span", "Dots are hitches, by cause:", "quiet");
		causes.forEach((cause) => addKey(byId("hitch-key"), cause, cause));
	}
}

// Returns the chart's box, and a function that removes it.
function createCounterChart(counter) {
	const box = add(byId("counter-charts"), "div", "", "counter");
	const heading = add(box, "div", "", "heading");
	add(add(heading, "h2", counter.name), "span", counter.unit, "quiet");
	const legend = add(heading, "div", "", "legend");
	const readout = (row) => {
		const value = figure(counter.values[row], counter.unit);
		legend.textContent = row < 0 ? "" : `${value}${counter.held ? ", last read" : ""}`;
	};
	const line = { values: counter.values, colour: "accent", width: 1.25 };
	const chart = createChart(add(box, "div", "", "chart"), [line], counter.unit, readout, { includeZero: true });
	function remove() {
		unlinkCharts();
		charts.splice(charts.indexOf(chart), 1);
		readouts.delete(chart);
		linkCharts();
		chart.destroy();
		box.remove();
	}
	return { box, remove };
}

function zoomTo(from, until) {
	charts[0].updateOptions({ dateWindow: [from, until], ...frameScale() });
	fitBudget();
	byId("frames").scrollIntoView({ block: "nearest" });
}

function jumpTo(time) {
	const row = rowAt(time);
	const reach = 25;
	const from = Math.min(times[Math.max(row - reach, 0)], startOf(row));
	choose(row);
	zoomTo(from, times[Math.min(row + reach, times.length - 1)]);
	showValues(row);
}

byId("reset").onclick = () => {
	charts.forEach((chart, i) => chart.updateOptions({ dateWindow: null, valueRange: null, ...(i === 0 && frameScale()) }));
	fitBudget();
	showValues(chosenRow);
};

matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
