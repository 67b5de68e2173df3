"use strict";

// Run in an HTML report: uses it as a reader would, and ends with what it saw.

const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);

function paintedPixels(canvas) {
	const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
	return pixels.filter((value, i) => i % 4 === 3 && value > 0).length;
}

const seen = {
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
seen.ranges = charts.map((chart) => chart.xAxisRange());
byId("reset").click();
seen.zoomedAfterReset = charts.some((chart) => chart.isZoomed("x"));
seen.injected = document.querySelectorAll("img, i").length;
seen.fetched = performance.getEntriesByType("resource").length;
seen;
