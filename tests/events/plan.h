#ifndef TESTS_EVENTS_PLAN_H
#define TESTS_EVENTS_PLAN_H

/* What the game `slow` does in which frame. Its objects have fixed numbers. */

#define PLANTED_MS 150
#define PLANTED_FRAMES 20 /* between two slow calls */

enum planted {
	PLANTED_COMPILE = 1,
	PLANTED_LINK,
	PLANTED_FIRST_DRAW,
	PLANTED_DRAW,
	PLANTED_TEXTURE,
	PLANTED_LATE_LABEL,
	PLANTED_REUSED_NAME,
	PLANTED_UNPACK_BUFFER,
	PLANTED_BUFFER,
	PLANTED_BUFFER_UPDATE,
	PLANTED_FENCE,
	PLANTED_READ_BACK,
	PLANTED_LOADER,
	PLANTED_END,
};

#define TEXTURE_NAME 7
#define BUFFER_NAME 9
#define BUFFER_BYTES (1 << 20)

#define VERTEX_SOURCE "void main() { gl_Position = gl_Vertex; }"
#define FRAGMENT_SOURCE "/* secret */ void main() { gl_FragColor = vec4(1); }"

#define AWKWARD_LABEL "=1+1,\"<b>\n\033[2J\xff\xc3\xa9"

/* In the scene `flood`, every frame has slow calls, and the last but one more.
 */
#define FLOOD_FRAMES 100
#define FLOOD_CALLS 20

/* The next call that delay.c wraps on this thread takes this much longer. */
void delay_next_call(int ms);

void play_planted(enum planted step);
void play_flood(int frame);
void play_quiet(void);

#endif
