"use strict";

// Fills in the page.

const CHARTS_AT_FIRST = 3;
const HITCHES_AT_FIRST = 8;

function showHeader() {
	const name = report.program ?? report.log;
	document.title = `${name} – gpuprof report`;
	byId("title").textContent = name;
	byId("subtitle").textContent = [
		`${report.frames.toLocaleString("en")} ${report.sampled ? "samples" : "frames"} in ${report.duration_s.toFixed(1)} s`,
		report.is_range && `only the part of the log from ${report.from_s.toFixed(1)} s to ${report.until_s.toFixed(1)} s`,
		report.width && `${report.width}×${report.height}`,
		report.gpu,
	].filter(Boolean).join(" · ");
	byId("machine").textContent = [report.driver, report.cpu, report.system, report.kernel, report.start_time]
		.filter(Boolean).join(" · ");
	byId("reset").textContent = report.is_range ? "Whole range" : "Whole capture";
}

function showAnswer() {
	byId("answer").textContent = report.findings.slice(0, report.answer_count).join(" ");
	report.findings.slice(report.answer_count).forEach((finding) => add(byId("findings"), "li", finding));
}

// Like the answer, they leave out loading.
function showTiles() {
	const hasLoading = report.play.frames < report.timed_frames;
	for (const [label, valueOf, decimals, unit] of [
		["Average", (figures) => figures.fps.average, 1, "fps"],
		["1% low", (figures) => figures.fps.low_1_percent, 1, "fps"],
		["0.1% low", (figures) => figures.fps.low_0_1_percent, 1, "fps"],
		["Median frame", (figures) => figures.frame_ms.p50, 2, "ms"],
		["Longest frame", (figures) => figures.frame_ms.max, 1, "ms"],
		["Hitches", (figures) => report.sampled ? null : figures.hitch_count, 0, ""],
	]) {
		const tile = add(byId("tiles"), "div", "", "tile");
		add(tile, "p", label, "quiet");
		add(tile, "b", valueOf(report.play)?.toFixed(decimals) ?? "–");
		add(tile, "span", unit, "quiet");
		if (hasLoading) {
			add(tile, "p", `${valueOf(report)?.toFixed(decimals) ?? "–"} with loading`, "quiet");
		}
	}
}

function showLimits() {
	const names = { cpu: "CPU (game)", driver: "CPU (driver)", gpu: "GPU", present: "Presentation", cap: "Cap", unknown: "Unknown" };
	for (const [limit, name] of Object.entries(names)) {
		const percent = report.play.limited_by_percent[limit];
		Object.assign(add(byId("limit-bar"), "div").style, { width: `${percent}%`, background: `var(--${limit})` });
		if (percent >= 0.5) {
			addKey(byId("limit-key"), `${name} ${percent.toFixed(0)}%`, limit);
		}
	}
}

function showHistogram() {
	const { low, high, counts } = report.histogram;
	const edge = (share) => (low * (high / low) ** share).toPrecision(3) * 1;
	const tallest = Math.log1p(Math.max(...counts));
	counts.forEach((count, i) => {
		const bar = add(byId("histogram"), "div");
		bar.style.height = `${100 * Math.log1p(count) / tallest}%`;
		bar.title = `${count} from ${edge(i / counts.length)} to ${edge((i + 1) / counts.length)} ms`;
	});
	for (const share of [0, 0.25, 0.5, 0.75, 1]) {
		add(byId("histogram-axis"), "span", edge(share));
	}
	byId("percentiles").textContent = ["mean", "p50", "p90", "p95", "p99"]
		.map((name) => `${name} ${figure(report.frame_ms[name])}`).join(" · ");
}

function addJumpRow(table, moment) {
	const row = add(table, "tr", "", "link");
	add(add(row, "td"), "button", moment.frame ?? "–");
	add(row, "td", moment.time_s.toFixed(2), table.id === "hitches" ? "number spare" : "number");
	row.onclick = () => {
		document.querySelector(".chosen")?.classList.remove("chosen");
		row.classList.add("chosen");
		jumpTo(moment.time_s);
	};
	return row;
}

function showHitches() {
	const listed = report.hitches.length;
	const which = listed < report.hitch_count ? `the worst ${listed}` : "worst first";
	byId("hitch-note").textContent = listed ? `${which}; choose one to see it` : report.sampled ? "not known from samples" : "none";
	byId("hitch-table").hidden = listed === 0;
	for (const hitch of report.hitches) {
		const row = addJumpRow(byId("hitches"), hitch);
		add(row, "td", hitch.frame_ms.toFixed(1), "number");
		add(row, "td", hitch.usual_ms.toFixed(1), "number spare");
		addKey(add(row, "td"), hitch.cause, hitch.cause);
		addCulprits(add(row, "td", `${hitch.evidence}${hitch.loading ? " (while loading)" : ""}`), hitch);
		row.addEventListener("click", () => showCallTree(hitch));
		row.hidden = byId("hitches").rows.length > HITCHES_AT_FIRST;
	}
	const more = byId("more-hitches");
	more.hidden = listed <= HITCHES_AT_FIRST;
	more.textContent = `Show ${listed - HITCHES_AT_FIRST} more`;
	more.onclick = () => {
		[...byId("hitches").rows].forEach((row) => (row.hidden = false));
		more.hidden = true;
	};
}

function showMarks() {
	byId("mark-section").hidden = report.marks.length === 0;
	for (const mark of report.marks) {
		add(addJumpRow(byId("marks"), mark), "td", mark.label);
	}
}

// Those that move most with frame time, and are not in its chart already.
function firstCharted() {
	return report.counters
		.filter((counter) => counter.max > counter.min && !Object.hasOwn(FRAME_PARTS, counter.name))
		.sort((a, b) => Math.abs(b.correlation) - Math.abs(a.correlation))
		.slice(0, CHARTS_AT_FIRST);
}

// Returns a function that ticks it.
function addChartSwitch(label, counter) {
	const box = add(label, "input");
	let chart;
	box.type = "checkbox";
	box.disabled = counter.samples === 0;
	const show = () => {
		box.checked = true;
		chart = createCounterChart(counter);
		return chart.box;
	};
	box.onchange = () => box.checked ? show().scrollIntoView({ block: "nearest" }) : chart.remove();
	label.append(counter.name);
	return show;
}

function showCounters() {
	byId("counter-section").hidden = report.counters.length === 0;
	const switches = new Map();
	for (const counter of report.counters) {
		const row = add(byId("counters"), "tr");
		switches.set(counter, addChartSwitch(add(add(row, "td"), "label"), counter));
		for (const value of [counter.mean, counter.min, counter.max]) {
			add(row, "td", figure(value, counter.unit), "number");
		}
		add(row, "td", counter.unit, "spare");
		add(row, "td", counter.correlation?.toFixed(2) ?? "–", "number spare");
		add(row, "td", counter.description, "quiet spare");
	}
	firstCharted().forEach((counter) => switches.get(counter)());
}

showHeader();
showTiles();
showAnswer();
showLimits();
showHistogram();
showHitches();
showCulprits();
showMarks();
showEpisodes();
createFrameChart();
createBudgetChart();
showPasses();
showCounters();
if (report.stride > 1) {
	byId("thinned").textContent = `The charts show the slowest of every ${report.stride} frames, and the listed hitches. ` +
		"For every frame, report a shorter stretch with --from and --until.";
}
