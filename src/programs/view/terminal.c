#include "programs/view/viewer.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <term.h>
#include <unistd.h>

#define ESCAPE_DELAY_MS 25

static FILE *keyboard;
static SCREEN *screen;
static attr_t styles[JT_STYLE_COUNT] = {
    [JT_STYLE_FAINT] = A_DIM, [JT_STYLE_MATCH] = A_BOLD | A_UNDERLINE};

static void set_up_colors(void)
{
    static const short colors[JT_STYLE_COUNT] = {[JT_STYLE_KEY] = COLOR_CYAN,
                                                 [JT_STYLE_STRING] = COLOR_GREEN,
                                                 [JT_STYLE_NUMBER] = COLOR_YELLOW,
                                                 [JT_STYLE_LITERAL] = COLOR_MAGENTA};
    if (!jt_cli_output_has_color() || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR)
        return;
    for (int style = JT_STYLE_KEY; style < JT_STYLE_MATCH; style++) {
        init_pair((short)style, colors[style], -1);
        styles[style] = (attr_t)COLOR_PAIR(style);
    }
    init_pair(JT_STYLE_MATCH, COLOR_BLACK, COLOR_YELLOW);
    styles[JT_STYLE_MATCH] = (attr_t)COLOR_PAIR(JT_STYLE_MATCH) | A_UNDERLINE;
}

/* JSON is UTF-8, and so is what the other commands print, whatever the user's locale says. */
static void use_utf8(void)
{
    if (!setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C.UTF-8");
}

/* Asked beforehand, since newterm takes a dumb terminal, and leaks when it fails. */
static bool terminal_can_place_cursor(void)
{
    int cause;
    if (setupterm(NULL, STDOUT_FILENO, &cause) != OK)
        return false;
    const bool can = tigetstr("cup") != NULL;
    del_curterm(cur_term);
    return can;
}

bool jt_view_terminal_open(void)
{
    use_utf8();
    keyboard = fopen("/dev/tty", "re");
    if (!keyboard) {
        jt_cli_error("view needs a terminal: /dev/tty: %s", strerror(errno));
        return false;
    }
    screen = terminal_can_place_cursor() ? newterm(NULL, stdout, keyboard) : NULL;
    if (!screen) {
        jt_view_terminal_close();
        jt_cli_error("view cannot draw on this terminal: check TERM");
        return false;
    }
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    set_up_colors();

    /* Let in only while waiting, so that no resize falls between the last key and the wait. */
    sigset_t resize;
    sigemptyset(&resize);
    sigaddset(&resize, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &resize, NULL);
    return true;
}

void jt_view_terminal_close(void)
{
    if (screen) {
        endwin();
        delscreen(screen);
    }
    if (keyboard)
        fclose(keyboard);
    screen = NULL;
    keyboard = NULL;
}

void jt_view_use_style(jt_view_style style, bool reversed)
{
    attrset((int)(reversed && style != JT_STYLE_MATCH ? A_REVERSE : styles[style]));
}

bool jt_view_wait(int fd)
{
    sigset_t none;
    sigemptyset(&none);
    struct pollfd sources[] = {{.fd = fileno(keyboard), .events = POLLIN},
                               {.fd = fd, .events = POLLIN}};
    if (ppoll(sources, 2, NULL, &none) < 0)
        return errno == EINTR;
    return !(sources[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

void jt_view_out_of_memory(void)
{
    jt_view_terminal_close();
    _exit(jt_cli_error("out of memory"));
}

void *jt_view_resize(void *ptr, size_t size)
{
    void *const resized = realloc(ptr, size);
    if (!resized)
        jt_view_out_of_memory();
    return resized;
}
