/* A Windows program that swaps 200 times through WGL. */
#ifdef _WIN32
#include <windows.h>

#include <GL/gl.h>

int main(void) {
	HWND window = CreateWindowA("STATIC", "wgl", WS_POPUP | WS_VISIBLE, 0,
		0, 320, 240, 0, 0, 0, 0);
	HDC dc = GetDC(window);
	PIXELFORMATDESCRIPTOR wanted = {
		.nSize = sizeof(wanted),
		.nVersion = 1,
		.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL |
			PFD_DOUBLEBUFFER,
		.cColorBits = 24,
	};
	if (!SetPixelFormat(dc, ChoosePixelFormat(dc, &wanted), &wanted) ||
		!wglMakeCurrent(dc, wglCreateContext(dc))) {
		return 1;
	}
	for (int frame = 0; frame < 200; frame++) {
		for (MSG message; PeekMessageA(&message, 0, 0, 0, PM_REMOVE);) {
			DispatchMessageA(&message);
		}
		glClearColor(frame / 200.0F, 0.3F, 0.5F, 1);
		glClear(GL_COLOR_BUFFER_BIT);
		SwapBuffers(dc);
		Sleep(20);
	}
	return 0;
}
#endif
