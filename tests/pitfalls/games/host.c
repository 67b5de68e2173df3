/* host PLUG-IN local|deep ROUTE: knows no GL, and lets a plug-in play. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "tests/pitfalls/games/player.h"

int main(int argc, char *argv[]) {
	int flag = strcmp(argv[2], "deep") == 0 ? RTLD_DEEPBIND : RTLD_LOCAL;
	void *plugin = dlopen(argv[1], RTLD_LAZY | flag);
	if (!plugin) {
		fprintf(stderr, "%s\n", dlerror());
		return 1;
	}
	((__typeof__(&play))dlsym(plugin, "play"))(argv[3]);
	puts(((const char *(*)(void))dlsym(plugin, "ask_owner"))());
	return dlclose(plugin);
}

/* The plug-in has one too, which it gets only with RTLD_DEEPBIND. */
const char *owner(void) {
	return "host";
}
