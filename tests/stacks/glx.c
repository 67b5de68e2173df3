/* All the driver that a game needs whose stacks alone are of interest. */
void glXSwapBuffers(void *display, unsigned long window) {
}
