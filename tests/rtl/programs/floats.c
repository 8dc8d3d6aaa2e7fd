/* Software floating point: shifts, high multiplications and unpredictable branches. */
#include <math.h>
#include <stdio.h>

int main(void) {
  for (volatile int step = 1; step < 25; step++) {
    const double angle = step / 7.0, sine = sin(angle), cosine = cos(angle);
    if (fabs(sine * sine + cosine * cosine - 1) > 1e-12) return 1;
    const float root = sqrtf((float)step);
    if (fabsf(root * root - (float)step) > 1e-4f) return 2;
  }
  puts("ok");
  return 0;
}
