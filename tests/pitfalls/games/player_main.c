/* PROGRAM ROUTE */
#include "tests/pitfalls/games/player.h"

int main(int argc, char *argv[]) {
	play(argv[argc - 1]);
	return 0;
}
