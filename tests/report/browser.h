#ifndef TESTS_REPORT_BROWSER_H
#define TESTS_REPORT_BROWSER_H

#include "tests/report/commands.h"

/*
 * A real Chromium, driven through its DevTools pipe. A script's error, or any
 * message on the console, fails the test.
 */

struct screen {
	int width, height;
	bool touch, dark;
};

/* Starts the browser if need be, and loads a file of the scratch folder. */
void browser_open(const char *file, struct screen screen);
void browser_close(void);

/* Runs a command of the DevTools protocol, and returns its result. */
struct json_object *browser_call(const char *method, const char *parameters);

/* The value of the script's last statement. */
struct json_object *browser_eval(const char *script);

#endif
