"use strict";

// Run in an HTML report with passes: ends with what a reader would see of them.

const all = (selector) => [...document.querySelectorAll(selector)];
const shownRows = () => all("#passes tr").filter((row) => row.offsetHeight > 0).length;

// The heights of the bands of one colour, down the middle of the chart, from the bottom up.
function bandHeights(canvas) {
	const pixels = new Uint32Array(canvas.getContext("2d").getImageData(canvas.width / 2, 0, 1, canvas.height).data.buffer);
	const heights = new Map();
	pixels.reverse().filter((pixel) => pixel >>> 24 === 255).forEach((pixel) => heights.set(pixel, (heights.get(pixel) ?? 0) + 1));
	return [...heights.values()].filter((height) => height > 2);
}

const bands = bandHeights(document.querySelector("#pass-chart canvas"));
const seen = {
	barPercents: all("#pass-bar div").map((part) => Math.round(100 * part.offsetWidth / byId("pass-bar").offsetWidth)).join(" "),
	chartTwentieths: bands.map((height) => Math.round(20 * height / bands.reduce((sum, each) => sum + each))).join(" "),
	titles: all("#passes .key").map((key) => key.textContent),
	rowsAtFirst: shownRows(),
};
all("#passes button").forEach((button) => button.click());
seen.rowsOpened = shownRows();
jumpTo(3);
seen.legend = document.querySelector("#pass-chart .legend").textContent;
seen.zoomsAlong = charts.find((chart) => byId("pass-chart").contains(chart.maindiv_)).isZoomed("x");
seen.injected = all("img").length;
seen;
