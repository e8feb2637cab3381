#define HANDLER jtape_handle
#include "handler.h"
