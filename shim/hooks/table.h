/*
 * Every hooked function: a void one is GP_PROC(name, (types), HANDLER), and any
 * other GP_FUNC(result, name, (types), HANDLER). The includer defines both.
 *
 * A handler is a macro of handlers.h. It gets the call to the real function,
 * and sees the arguments as a1, a2... Anything after it goes to it too.
 */
/* clang-format off */

/* Look-ups */
GP_FUNC(gp_function, eglGetProcAddress, (const char *), GET_PROC_ADDRESS)
GP_FUNC(gp_function, glXGetProcAddress, (const GLubyte *), GET_PROC_ADDRESS)
GP_FUNC(gp_function, glXGetProcAddressARB, (const GLubyte *), GET_PROC_ADDRESS)

/* Swaps */
GP_FUNC(EGLBoolean, eglSwapBuffers, (EGLDisplay, EGLSurface), SWAP, GP_API_EGL, result)
GP_FUNC(EGLBoolean, eglSwapBuffersWithDamageEXT, (EGLDisplay, EGLSurface, EGLint *, EGLint), SWAP_WITH_DAMAGE)
GP_FUNC(EGLBoolean, eglSwapBuffersWithDamageKHR, (EGLDisplay, EGLSurface, EGLint *, EGLint), SWAP_WITH_DAMAGE)
GP_PROC(glXSwapBuffers, (Display *, GLXDrawable), SWAP, GP_API_GLX, true)
GP_FUNC(int64_t, glXSwapBuffersMscOML, (Display *, GLXDrawable, int64_t, int64_t, int64_t), SWAP, GP_API_GLX, result != -1)

/* The lives of contexts and surfaces */
GP_FUNC(EGLBoolean, eglMakeCurrent, (EGLDisplay, EGLSurface, EGLSurface, EGLContext), MAKE_CURRENT, GP_API_EGL, a1, a4)
GP_FUNC(EGLBoolean, eglReleaseThread, (), MAKE_CURRENT, GP_API_EGL, 0, 0)
GP_FUNC(Bool, glXMakeCurrent, (Display *, GLXDrawable, GLXContext), MAKE_CURRENT, GP_API_GLX, a1, a3)
GP_FUNC(Bool, glXMakeContextCurrent, (Display *, GLXDrawable, GLXDrawable, GLXContext), MAKE_CURRENT, GP_API_GLX, a1, a4)
GP_FUNC(Bool, glXMakeCurrentReadSGI, (Display *, GLXDrawable, GLXDrawable, GLXContext), MAKE_CURRENT, GP_API_GLX, a1, a4)
GP_FUNC(EGLBoolean, eglDestroyContext, (EGLDisplay, EGLContext), BEFORE, gp_context_destroyed((uintptr_t)a2))
GP_PROC(glXDestroyContext, (Display *, GLXContext), BEFORE, gp_context_destroyed((uintptr_t)a2))
GP_FUNC(EGLBoolean, eglDestroySurface, (EGLDisplay, EGLSurface), BEFORE, gp_surface_destroyed((uintptr_t)a1, (uintptr_t)a2))
GP_PROC(glXDestroyWindow, (Display *, GLXWindow), BEFORE, gp_surface_destroyed((uintptr_t)a1, a2))
GP_FUNC(int, XDestroyWindow, (Display *, Window), BEFORE, gp_surface_destroyed((uintptr_t)a1, a2))
GP_FUNC(EGLBoolean, eglTerminate, (EGLDisplay), BEFORE, gp_display_closed((uintptr_t)a1))
GP_FUNC(int, XCloseDisplay, (Display *), BEFORE, gp_display_closed((uintptr_t)a1))
GP_PROC(XLockDisplay, (Display *), BEFORE, gp_this_thread.display_locks++)
GP_PROC(XUnlockDisplay, (Display *), BEFORE, gp_this_thread.display_locks--)

/* The game's queries, for which ours step aside */
GP_PROC(glBeginQuery, (GLenum, GLuint), WATCH, gp_watch_claim(a1, a2))
GP_PROC(glBeginQueryARB, (GLenum, GLuint), WATCH, gp_watch_claim(a1, a2))
GP_PROC(glBeginQueryEXT, (GLenum, GLuint), WATCH, gp_watch_claim(a1, a2))
GP_PROC(glBeginQueryIndexed, (GLenum, GLuint, GLuint), WATCH, gp_watch_claim(a1, a3))
GP_PROC(glEndQuery, (GLenum), WATCH, gp_watch_claim(a1, 0))
GP_PROC(glEndQueryARB, (GLenum), WATCH, gp_watch_claim(a1, 0))
GP_PROC(glEndQueryEXT, (GLenum), WATCH, gp_watch_claim(a1, 0))
GP_PROC(glEndQueryIndexed, (GLenum, GLuint), WATCH, gp_watch_claim(a1, 0))
GP_PROC(glQueryCounter, (GLuint, GLenum), WATCH, gp_watch_use(a1))
GP_PROC(glQueryCounterEXT, (GLuint, GLenum), WATCH, gp_watch_use(a1))
GP_PROC(glDeleteQueries, (GLsizei, const GLuint *), WATCH, gp_watch_names(a1, a2))
GP_PROC(glDeleteQueriesARB, (GLsizei, const GLuint *), WATCH, gp_watch_names(a1, a2))
GP_PROC(glDeleteQueriesEXT, (GLsizei, const GLuint *), WATCH, gp_watch_names(a1, a2))
GP_FUNC(GLboolean, glIsQuery, (GLuint), WATCH, gp_watch_names(1, &a1))
GP_FUNC(GLboolean, glIsQueryARB, (GLuint), WATCH, gp_watch_names(1, &a1))
GP_FUNC(GLboolean, glIsQueryEXT, (GLuint), WATCH, gp_watch_names(1, &a1))
GP_PROC(glGetQueryObjectiv, (GLuint, GLenum, GLint *), QUERY_RESULT)
GP_PROC(glGetQueryObjectivARB, (GLuint, GLenum, GLint *), QUERY_RESULT)
GP_PROC(glGetQueryObjectivEXT, (GLuint, GLenum, GLint *), QUERY_RESULT)
GP_PROC(glGetQueryObjectuiv, (GLuint, GLenum, GLuint *), QUERY_RESULT)
GP_PROC(glGetQueryObjectuivARB, (GLuint, GLenum, GLuint *), QUERY_RESULT)
GP_PROC(glGetQueryObjectuivEXT, (GLuint, GLenum, GLuint *), QUERY_RESULT)
GP_PROC(glGetQueryObjecti64v, (GLuint, GLenum, GLint64 *), QUERY_RESULT)
GP_PROC(glGetQueryObjecti64vEXT, (GLuint, GLenum, GLint64 *), QUERY_RESULT)
GP_PROC(glGetQueryObjectui64v, (GLuint, GLenum, GLuint64 *), QUERY_RESULT)
GP_PROC(glGetQueryObjectui64vEXT, (GLuint, GLenum, GLuint64 *), QUERY_RESULT)
GP_PROC(glGetQueryBufferObjectiv, (GLuint, GLuint, GLenum, GLintptr), WATCH, gp_watch_names(1, &a1))
GP_PROC(glGetQueryBufferObjectuiv, (GLuint, GLuint, GLenum, GLintptr), WATCH, gp_watch_names(1, &a1))
GP_PROC(glGetQueryBufferObjecti64v, (GLuint, GLuint, GLenum, GLintptr), WATCH, gp_watch_names(1, &a1))
GP_PROC(glGetQueryBufferObjectui64v, (GLuint, GLuint, GLenum, GLintptr), WATCH, gp_watch_names(1, &a1))
GP_PROC(glGetQueryiv, (GLenum, GLenum, GLint *), AMEND, gp_watch_query_state(a1, a2, a3))
GP_PROC(glGetQueryivARB, (GLenum, GLenum, GLint *), AMEND, gp_watch_query_state(a1, a2, a3))
GP_PROC(glGetQueryivEXT, (GLenum, GLenum, GLint *), AMEND, gp_watch_query_state(a1, a2, a3))
GP_PROC(glGetQueryIndexediv, (GLenum, GLuint, GLenum, GLint *), AMEND, gp_watch_query_state(a1, a3, a4))
GP_PROC(glGetBooleanv, (GLenum, GLboolean *), GET_STATE, GLboolean)
GP_PROC(glGetFloatv, (GLenum, GLfloat *), GET_STATE, GLfloat)
GP_PROC(glGetIntegerv, (GLenum, GLint *), GET_STATE, GLint)
GP_PROC(glGetInteger64v, (GLenum, GLint64 *), GET_STATE, GLint64)
GP_PROC(glGetInteger64vEXT, (GLenum, GLint64 *), GET_STATE, GLint64)
GP_PROC(glNewList, (GLuint, GLenum), WATCH, gp_watch_new_list(a1, a2))
GP_PROC(glEndList, (), AMEND, gp_watch_end_list())

/* What the overlay must keep out of, and be part of */
GP_PROC(glBeginConditionalRender, (GLuint, GLenum), WATCH, gp_watch_use(a1); gp_watch_conditional_render(true))
GP_PROC(glBeginConditionalRenderNV, (GLuint, GLenum), WATCH, gp_watch_use(a1); gp_watch_conditional_render(true))
GP_PROC(glEndConditionalRender, (), WATCH, gp_watch_conditional_render(false))
GP_PROC(glEndConditionalRenderNV, (), WATCH, gp_watch_conditional_render(false))
GP_PROC(glBeginTransformFeedback, (GLenum), WATCH, gp_watch_feedback(true))
GP_PROC(glBeginTransformFeedbackEXT, (GLenum), WATCH, gp_watch_feedback(true))
GP_PROC(glBeginTransformFeedbackNV, (GLenum), WATCH, gp_watch_feedback(true))
GP_PROC(glEndTransformFeedback, (), WATCH, gp_watch_feedback(false))
GP_PROC(glEndTransformFeedbackEXT, (), WATCH, gp_watch_feedback(false))
GP_PROC(glEndTransformFeedbackNV, (), WATCH, gp_watch_feedback(false))
GP_PROC(glUniformSubroutinesuiv, (GLenum, GLsizei, const GLuint *), WATCH, gp_watch_subroutines())
GP_FUNC(EGLBoolean, eglSetDamageRegionKHR, (EGLDisplay, EGLSurface, EGLint *, EGLint), SET_DAMAGE)

/* The game's performance monitors */
GP_PROC(glBeginPerfMonitorAMD, (GLuint), WATCH, gp_watch_monitor_begin(a1))
GP_PROC(glEndPerfMonitorAMD, (GLuint), WATCH, gp_watch_monitors_end(1, &a1))
GP_PROC(glDeletePerfMonitorsAMD, (GLsizei, GLuint *), WATCH, gp_watch_monitors_end(a1, a2))

#include "shim/hooks/call_table.h"
