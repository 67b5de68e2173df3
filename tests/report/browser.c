#include <sys/stat.h>
#include <unistd.h>

#include "tests/report/browser.h"

static struct {
	struct run process;
	FILE *commands, *replies;
	const char *session;
	int last_id;
	bool loaded;
} browser;

static struct json_object *next_message(void) {
	char *text = NULL;
	size_t size = 0;
	cr_assert_gt(getdelim(&text, &size, '\0', browser.replies), 0,
		"the browser ended:\n%s", read_file(browser.process.err_path));
	struct json_object *message = json_tokener_parse(text);
	const char *event = json_object_get_string(
		json_object_object_get(message, "method"));
	if (event) {
		browser.loaded |= strcmp(event, "Page.loadEventFired") == 0;
		/* The budget's chart cuts long frames off on purpose. */
		bool complains =
			strcmp(event, "Runtime.consoleAPICalled") == 0 &&
			!strstr(text, "points out of Y bounds");
		cr_expect(strcmp(event, "Runtime.exceptionThrown") != 0 &&
				!complains &&
				strcmp(event, "Log.entryAdded") != 0,
			"%s", text);
	}
	return message;
}

struct json_object *browser_call(const char *method, const char *parameters) {
	fprintf(browser.commands,
		"{\"id\": %d, %s\"method\": \"%s\", \"params\": {%s}}%c",
		++browser.last_id,
		browser.session
			? format("\"sessionId\": \"%s\", ", browser.session)
			: "",
		method, parameters, '\0');
	fflush(browser.commands);
	struct json_object *message;
	do {
		message = next_message();
	} while (json_object_get_int(json_object_object_get(message, "id")) !=
		browser.last_id);
	struct json_object *result = json_object_object_get(message, "result");
	cr_assert(result && !json_object_object_get(result, "exceptionDetails"),
		"%s", json_object_to_json_string(message));
	return result;
}

static void start(void) {
	scratch();
	cr_assert(
		mkfifo("commands", 0600) == 0 && mkfifo("replies", 0600) == 0);
	browser.process = run_start((struct launch){
		.argv = LIST("sh", "-c",
			"exec timeout 300 chromium \"$@\" 3<commands 4>replies",
			"sh", "--headless", "--disable-gpu", "--disable-quic",
			"--no-first-run", "--disable-background-networking",
			"--disable-component-update", "--disable-sync",
			"--disable-smooth-scrolling",
			"--host-resolver-rules=MAP * ~NOTFOUND",
			"--user-data-dir=profile", "--remote-debugging-pipe",
			geteuid() == 0 ? "--no-sandbox" : NULL),
		.env = LIST(format("HOME=%s", scratch())),
		.timeout_s = 300,
	});
	browser.commands = fopen("commands", "we");
	browser.replies = fopen("replies", "re");
	const char *target = text_at(
		browser_call("Target.createTarget", "\"url\": \"about:blank\""),
		"/targetId");
	browser.session = text_at(
		browser_call("Target.attachToTarget",
			format("\"targetId\": \"%s\", \"flatten\": true",
				target)),
		"/sessionId");
	browser_call("Page.enable", "");
	browser_call("Runtime.enable", "");
	browser_call("Log.enable", "");
}

void browser_open(const char *file, struct screen screen) {
	if (!browser.session) {
		start();
	}
	const char *touch = screen.touch ? "true" : "false";
	browser_call("Emulation.setDeviceMetricsOverride",
		format("\"width\": %d, \"height\": %d, \"deviceScaleFactor\": 1, \"mobile\": %s",
			screen.width, screen.height, touch));
	browser_call("Emulation.setTouchEmulationEnabled",
		format("\"enabled\": %s", touch));
	browser_call("Emulation.setEmulatedMedia",
		format("\"features\": [{\"name\": \"prefers-color-scheme\", \"value\": \"%s\"}]",
			screen.dark ? "dark" : "light"));
	browser.loaded = false;
	browser_call("Page.navigate",
		format("\"url\": \"file://%s/%s\"", scratch(), file));
	while (!browser.loaded) {
		next_message();
	}
}

void browser_close(void) {
	/* It ends when its pipe does. */
	fclose(browser.commands);
	run_wait(&browser.process);
}

struct json_object *browser_eval(const char *script) {
	struct json_object *result = browser_call("Runtime.evaluate",
		format("\"returnByValue\": true, \"awaitPromise\": true, \"expression\": %s",
			json_object_to_json_string(
				json_object_new_string(script))));
	return json_object_object_get(json_at(result, "/result"), "value");
}
