/* A context with no display, through EGL. */
#include "draw/canvas_parts.h"

#include <epoxy/egl.h>

static EGLDisplay first_device(void)
{
    EGLDeviceEXT device;
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(1, &device, &count) || count == 0)
        return EGL_NO_DISPLAY;
    return eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
}

static bool try_display(canvas *self, EGLDisplay display)
{
    static const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        3,
        EGL_CONTEXT_MINOR_VERSION,
        3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE,
    };
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    self->display = display;
    if (eglBindAPI(EGL_OPENGL_API))
        self->context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (self->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context))
        return true;
    canvas_close_image(self);
    return false;
}

kerf_status canvas_open_image(canvas *self, kerf_error *error)
{
    bool has_egl = epoxy_has_egl();
    if (has_egl && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        try_display(self, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)))
        return KERF_OK;
    if (has_egl && try_display(self, first_device()))
        return KERF_OK;
    return FAIL(error, KERF_ERROR_IO,
                "EGL offers no OpenGL 3.3 to draw with; on Debian, install libegl-mesa0 and "
                "libgl1-mesa-dri");
}

void canvas_close_image(canvas *self)
{
    if (!self->display)
        return;
    eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (self->context)
        eglDestroyContext(self->display, self->context);
    eglTerminate(self->display);
    self->display = self->context = NULL;
}
