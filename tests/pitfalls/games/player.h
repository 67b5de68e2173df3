#ifndef TESTS_PITFALLS_GAMES_PLAYER_H
#define TESTS_PITFALLS_GAMES_PLAYER_H

/*
 * Plays 20 frames on GLX; frame n draws n triangles. `route` says how it finds
 * GL: linked, local, global, next, default or proc-address. With reload it
 * plays twice, and closes libGL in between.
 */
void play(const char *route);

#endif
