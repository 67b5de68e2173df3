/* A library that does its work as it is loaded. */
#include "tests/stacks/spin.h"

__attribute__((constructor)) static void start_plugin(void) {
	spin(HITCH_MS);
}
