// What the RTL prints, and its wish to stop, as when an assertion fails.
#pragma once

namespace hbs {

int rtl_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
void rtl_stop();

}  // namespace hbs
