#include "sheet.h"

SHEAF_PLUGINS(&hourglass, &raster_gather);
