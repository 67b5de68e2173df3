#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "util/control.h"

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
