#include <hbs/util.h>

#ifdef HBS_COUNT
_Thread_local hbs_counts hbs_counted;
#endif
