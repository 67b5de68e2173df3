"use strict";

// Where each frame's time went, as a stacked chart, and the episodes.

const PART_STYLES = {
	game: ["Game's code", "cpu"],
	draw: ["Driver: drawing", "driver"],
	shader: ["Shaders", "shader"],
	upload: ["Uploads", "upload"],
	sync: ["Waiting for GPU results", "sync"],
	gpu: ["Waiting for the GPU", "gpu"],
	display: ["Waiting for the display", "present"],
	sleep: ["Asleep or blocked", "cap"],
	core: ["Waiting for a core", "wait"],
	unknown: ["Unknown", "unknown"],
};

const budgetParts = Object.entries(JSON.parse(byId("budget").textContent))
	.filter(([, values]) => values.some((ms) => ms > 0))
	.map(([name, values]) => ({ name, values, label: PART_STYLES[name][0], colour: PART_STYLES[name][1] }));

let budgetChart = null;

// Each part is a band of steps. The topmost is filled first, down to the axis.
// A frame that is too long for the chart keeps its proportions.
function plotBudget({ drawingContext: context, dygraph: chart, points }) {
	const floor = chart.toDomYCoord(0);
	const tops = points.map(({ idx: row }) => budgetParts.reduce((sum, part) => sum + part.values[row], 0));
	const scales = tops.map((ms) => Math.min(1, chart.yAxisRange()[1] / ms));
	for (const part of [...budgetParts].reverse()) {
		context.fillStyle = colourOf(part.colour);
		context.beginPath();
		points.forEach(({ idx: row }, i) => {
			if (tops[i] > 0) {
				const left = chart.toDomXCoord(startOf(row));
				const y = chart.toDomYCoord(tops[i] * scales[i]);
				context.rect(left, y, chart.toDomXCoord(times[row]) - left, floor - y);
			}
			tops[i] -= part.values[row];
		});
		context.fill();
	}
}

// Seen whole, a few long frames would flatten all the others.
function fitBudget() {
	const { p50, p95, max } = report.play.frame_ms;
	const top = Math.min(max * 1.05, Math.max(3 * p50, 1.5 * p95));
	budgetChart?.updateOptions({ valueRange: budgetChart.isZoomed("x") ? [0, null] : [0, top] });
}

function createBudgetChart() {
	byId("budget-box").hidden = budgetParts.every((part) => part.name === "unknown");
	if (byId("budget-box").hidden) {
		return;
	}
	function readout(row) {
		byId("budget-legend").replaceChildren();
		for (const part of budgetParts) {
			const ms = row < 0 ? report.play.budget_ms[part.name] : part.values[row];
			addKey(byId("budget-legend"), `${part.label} ${ms?.toFixed(2) ?? "–"}`, part.colour);
		}
	}
	budgetChart = createChart(byId("budget-chart"), [{ values: frameMs }], "ms", readout, { plotter: plotBudget });
	fitBudget();
}

function showEpisodes() {
	byId("episode-section").hidden = report.episodes.length === 0;
	for (const episode of report.episodes) {
		const row = add(byId("episodes"), "tr", "", "link");
		add(add(row, "td"), "button", episode.from_frame);
		add(row, "td", episode.from_s.toFixed(2), "number spare");
		add(row, "td", episode.kind);
		add(row, "td", episode.text);
		row.onclick = () => {
			const margin = Math.max(episode.duration_s / 2, report.play.frame_ms.p50 / 100);
			zoomTo(episode.from_s - margin, episode.from_s + episode.duration_s + margin);
		};
	}
}
