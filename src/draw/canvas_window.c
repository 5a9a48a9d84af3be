/* A window and its input, through SDL. */
#include "draw/canvas_parts.h"

#include "base/thread.h"

#include <SDL.h>
#include <epoxy/gl.h>

enum { LONGEST_WAIT_MS = 100 };
/* After a stall, the camera moves no farther than it would in this many seconds. */
static const double LONGEST_STEP = 0.25;

/* With no display, SDL falls back on a driver whose windows nobody can see. */
static bool has_real_display(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return driver && strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

static void read_size(canvas *self)
{
    int width, height;
    SDL_GL_GetDrawableSize(self->window, &width, &height);
    self->width = (uint32_t)MAX(width, 1);
    self->height = (uint32_t)MAX(height, 1);
}

kerf_status canvas_open_window(canvas *self, const char *title, kerf_error *error)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    self->started_video = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!self->started_video || !has_real_display())
        return FAIL(error, KERF_ERROR_IO,
                    "there is no display to open a window on; --shot OUT.png needs none");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    self->window = SDL_CreateWindow(
        title ? title : "kerf", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, (int)self->width,
        (int)self->height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    self->context = self->window ? SDL_GL_CreateContext(self->window) : NULL;
    if (!self->context)
        return FAIL(error, KERF_ERROR_IO, "cannot open a window with OpenGL 3.3: %s",
                    SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput();
    read_size(self);
    self->last_poll = clock_seconds();
    return KERF_OK;
}

void canvas_close_window(canvas *self)
{
    if (self->window && self->context)
        SDL_GL_DeleteContext(self->context);
    if (self->window)
        SDL_DestroyWindow(self->window);
    if (self->started_video)
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

void canvas_show(canvas *self)
{
    GLint width = (GLint)self->frame_width, height = (GLint)self->frame_height;
    canvas_resolve(self);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    SDL_GL_SwapWindow(self->window);
}

void canvas_set_title(canvas *self, const char *title)
{
    SDL_SetWindowTitle(self->window, title);
}

/* Zero for a key that has no number here. */
static int key_at(SDL_Scancode place)
{
    switch (place) {
    case SDL_SCANCODE_LEFT: return KEY_LEFT;
    case SDL_SCANCODE_RIGHT: return KEY_RIGHT;
    case SDL_SCANCODE_UP: return KEY_UP;
    case SDL_SCANCODE_DOWN: return KEY_DOWN;
    case SDL_SCANCODE_LSHIFT:
    case SDL_SCANCODE_RSHIFT: return KEY_SHIFT;
    case SDL_SCANCODE_SPACE: return ' ';
    default:
        return place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z
                   ? 'a' + (int)(place - SDL_SCANCODE_A)
                   : 0;
    }
}

static void take_event(const canvas *self, const SDL_Event *event, canvas_input *input)
{
    int width, height;
    SDL_GetWindowSize(self->window, &width, &height);
    if (event->type == SDL_MOUSEMOTION && !event->motion.state)
        return;
    input->changed = true;
    if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        SDL_Keycode key = event->key.keysym.sym;
        input->quit |= key == SDLK_ESCAPE;
        input->pressed[key > 0 && key < KEY_LEFT ? key : key_at(event->key.keysym.scancode)] = true;
    } else if (event->type == SDL_MOUSEMOTION) {
        bool left = event->motion.state & SDL_BUTTON_LMASK;
        *(left ? &input->drag_x : &input->pan_x) += (double)event->motion.xrel / MAX(height, 1);
        *(left ? &input->drag_y : &input->pan_y) += (double)event->motion.yrel / MAX(height, 1);
    } else if (event->type == SDL_MOUSEWHEEL) {
        input->wheel += event->wheel.y;
    }
    input->quit |= event->type == SDL_QUIT;
}

static bool read_held_keys(canvas_input *input)
{
    int count;
    const uint8_t *state = SDL_GetKeyboardState(&count);
    bool any = false;
    for (int place = 0; place < count; place++)
        if (state[place] && key_at((SDL_Scancode)place))
            any = input->held[key_at((SDL_Scancode)place)] = true;
    return any;
}

void canvas_poll(canvas *self, bool wait, canvas_input *input)
{
    canvas_input before = {0};
    if (wait && !read_held_keys(&before)) {
        SDL_WaitEventTimeout(NULL, LONGEST_WAIT_MS);
        self->last_poll = clock_seconds();
    }
    double now = clock_seconds();
    *input = (canvas_input){.seconds = MIN(now - self->last_poll, LONGEST_STEP)};
    self->last_poll = now;
    for (SDL_Event event; SDL_PollEvent(&event);)
        take_event(self, &event, input);
    input->changed |= read_held_keys(input);
    read_size(self);
}
