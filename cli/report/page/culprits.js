"use strict";

// Culprits, the call tree of the chosen hitch, and the code behind ordinary frames.

const CULPRITS_SHOWN = 12;
const SHARES_SHOWN = 10;

// A call starts open if it has this much of what the hitch lost.
const OPEN_SHARE = 0.2;

function addCulprits(cell, hitch) {
	for (const culprit of hitch.culprits) {
		add(cell, "div", `${culprit.ms.toFixed(0)} ms ${culprit.text}`, "culprit");
	}
}

function showCallTree(hitch) {
	byId("tree-section").hidden = !hitch.tree?.length;
	byId("tree-note").textContent = `of frame ${hitch.frame}; ms in it, and in an ordinary frame`;
	const parents = [byId("tree")];
	parents[0].replaceChildren();
	hitch.tree?.forEach(([depth, name, ms, usualMs], i) => {
		const isLeaf = !(hitch.tree[i + 1]?.[0] > depth);
		const call = add(parents[depth], isLeaf ? "div" : "details");
		const line = isLeaf ? call : add(call, "summary");
		line.className = isLeaf ? "call leaf" : "call";
		line.style.setProperty("--share", `${Math.min(100, 100 * ms / hitch.frame_ms)}%`);
		add(line, "b", ms.toFixed(0));
		add(line, "span", usualMs.toFixed(0), "quiet");
		add(line, "code", name);
		call.open = ms - usualMs >= OPEN_SHARE * (hitch.frame_ms - hitch.usual_ms);
		parents[depth + 1] = call;
	});
	// Only a fork is indented, or a deep stack would leave the page.
	for (const call of byId("tree").querySelectorAll("details")) {
		call.classList.toggle("fork", call.children.length > 2);
	}
}

function showCulprits() {
	byId("culprit-section").hidden = report.culprits.length === 0;
	for (const group of report.culprits.slice(0, CULPRITS_SHOWN)) {
		const row = add(byId("culprits"), "tr", "", "link");
		add(row, "td", group.lost_ms.toFixed(0), "number");
		add(row, "td", group.hitches, "number");
		addKey(add(row, "td"), group.cause, group.cause);
		add(add(row, "td"), "button", group.text, "culprit");
		row.onclick = () => {
			jumpTo(group.worst_time_s);
			showCallTree(report.hitches.find((hitch) => hitch.time_s === group.worst_time_s) ?? {});
		};
	}
	showCallTree(report.hitches[0] ?? {});
	byId("profile-section").hidden = !report.profile;
	for (const list of report.profile ? ["libraries", "functions"] : []) {
		for (const share of report.profile[list].slice(0, SHARES_SHOWN)) {
			const row = add(byId(list), "tr");
			add(row, "td", `${share.percent.toFixed(0)}%`, "number");
			add(row, "td", share.name, "wide culprit");
		}
	}
}
