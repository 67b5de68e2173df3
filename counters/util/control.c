#include <locale.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "counters/util/control.h"

socklen_t gp_control_address(struct sockaddr_un *address, const char *name) {
	size_t length = strnlen(name, sizeof(address->sun_path) - 1);
	*address = (struct sockaddr_un){.sun_family = AF_UNIX};
	memcpy(address->sun_path + 1, name, length);
	return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
}

pid_t gp_control_peer(int socket) {
	struct ucred peer;
	socklen_t size = sizeof(peer);
	bool known =
		getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
	return known && peer.uid == geteuid() ? peer.pid : -1;
}

bool gp_overlay_form_parse(const char *name, enum gp_overlay_form *form) {
	static const char names[][8] = {"full", "line", "hidden"};
	/* In a Turkish game "I" is not "i". glibc's C locale is static. */
	locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	for (enum gp_overlay_form i = 0; i <= GP_OVERLAY_HIDDEN; i++) {
		if (strcasecmp_l(name, names[i], c_locale) == 0) {
			*form = i;
			return true;
		}
	}
	return false;
}
