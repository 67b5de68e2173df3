"use strict";

// Run in an HTML report: uses it as a reader would, and ends with what it saw.

const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);

function paintedPixels(canvas) {
	const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
	return pixels.filter((value, i) => i % 4 === 3 && value > 0).length;
}

// The part whose colour the budget's chart has at that height, in the chosen frame.
function partAt(ms) {
	const [x, y] = budgetChart.toDomCoords((startOf(chosenRow) + times[chosenRow]) / 2, ms);
	const copy = new OffscreenCanvas(1, 1).getContext("2d");
	copy.drawImage(budgetChart.hidden_, -Math.floor(x), -Math.floor(y));
	const pixel = copy.getImageData(0, 0, 1, 1).data;
	const colour = `#${[...pixel.slice(0, 3)].map((value) => value.toString(16).padStart(2, "0")).join("")}`;
	return budgetParts.find((part) => colourOf(part.colour) === colour)?.name ?? colour;
}

const seen = {
	answer: byId("answer").textContent,
	title: byId("title").textContent,
	tiles: texts(".tile b"),
	marks: texts("#marks td"),
	counters: texts("#counters label"),
	firstHitch: texts("#hitches tr:first-child td"),
	histogramFrames: [...byId("histogram").children].reduce((sum, bar) => sum + parseInt(bar.title), 0),
	painted: paintedPixels(document.querySelector("#frame-chart canvas")),
	points: charts[0].numRows(),
	breaks: times.filter((_, row) => Number.isNaN(charts[0].getValue(row, 1))),
	fewestLabels: Math.min(...charts.map((chart) => chart.maindiv_.querySelectorAll(".dygraph-axis-label-y").length)),
	lengths: [...new Set(frameMs)].filter(Boolean).join(" "),
	highest: charts[0].yAxisRange()[1],
};
document.querySelectorAll("#counters input").forEach((box) => box.click());
document.querySelector("#hitches tr").click();
seen.legend = byId("frame-legend").textContent;
seen.budget = budgetChart && { legend: byId("budget-legend").textContent, at4ms: partAt(4), at100ms: partAt(100) };
seen.ranges = charts.map((chart) => chart.xAxisRange());
byId("reset").click();
seen.zoomedAfterReset = charts.some((chart) => chart.isZoomed("x"));
seen.injected = document.querySelectorAll("img, i").length;
seen.fetched = performance.getEntriesByType("resource").length;
seen;
