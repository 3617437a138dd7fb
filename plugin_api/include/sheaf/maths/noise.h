/* Ken Perlin's improved noise, with his permutation and with pbrt's choice of the last four gradients. */
#ifndef SHEAF_MATHS_NOISE_H
#define SHEAF_MATHS_NOISE_H

#include <sheaf/maths/vec3.h>

#define SHEAF_MOST_NOISE 1.04F

SHEAF_INLINE uint32_t sheaf_noise_shuffle(uint32_t k) {
    static const uint8_t order[256] = {
        151, 160, 137, 91,  90,  15,  131, 13,  201, 95,  96,  53,  194, 233, 7,   225, 140, 36,  103, 30,
        69,  142, 8,   99,  37,  240, 21,  10,  23,  190, 6,   148, 247, 120, 234, 75,  0,   26,  197, 62,
        94,  252, 219, 203, 117, 35,  11,  32,  57,  177, 33,  88,  237, 149, 56,  87,  174, 20,  125, 136,
        171, 168, 68,  175, 74,  165, 71,  134, 139, 48,  27,  166, 77,  146, 158, 231, 83,  111, 229, 122,
        60,  211, 133, 230, 220, 105, 92,  41,  55,  46,  245, 40,  244, 102, 143, 54,  65,  25,  63,  161,
        1,   216, 80,  73,  209, 76,  132, 187, 208, 89,  18,  169, 200, 196, 135, 130, 116, 188, 159, 86,
        164, 100, 109, 198, 173, 186, 3,   64,  52,  217, 226, 250, 124, 123, 5,   202, 38,  147, 118, 126,
        255, 82,  85,  212, 207, 206, 59,  227, 47,  16,  58,  17,  182, 189, 28,  42,  223, 183, 170, 213,
        119, 248, 152, 2,   44,  154, 163, 70,  221, 153, 101, 155, 167, 43,  172, 9,   129, 22,  39,  253,
        19,  98,  108, 110, 79,  113, 224, 232, 178, 185, 112, 104, 218, 246, 97,  228, 251, 34,  242, 193,
        238, 210, 144, 12,  191, 179, 162, 241, 81,  51,  145, 235, 249, 14,  239, 107, 49,  192, 214, 31,
        181, 199, 106, 157, 184, 84,  204, 176, 115, 121, 50,  45,  127, 4,   150, 254, 138, 236, 205, 93,
        222, 114, 67,  29,  24,  72,  243, 141, 128, 195, 78,  66,  215, 61,  156, 180};
    return order[k & 255];
}

/* It is 0 at whole coordinates, and repeats after 256. */
static inline __attribute__((unused)) float sheaf_noise(sheaf_vec3 p) {
    static const sheaf_vec3 gradients[16] = {
        {1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0}, {1, 0, 1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1},
        {0, 1, 1}, {0, -1, 1}, {0, 1, -1}, {0, -1, -1}, {1, 1, 0}, {-1, 1, 0}, {0, 1, -1}, {0, -1, -1}};
    if (!(vec3_sum(vec3_abs(p)) < 1e9F))
        return 0;
    const sheaf_vec3 cell = {floorf(p.x), floorf(p.y), floorf(p.z)}, within = vec3_sub(p, cell);
    const uint32_t x = (uint32_t)(int32_t)cell.x, y = (uint32_t)(int32_t)cell.y,
                   z = (uint32_t)(int32_t)cell.z;
    const sheaf_vec3 ramp = vec3_add(vec3_mul(within, vec3_step(vec3_all(-15), within, 6)), vec3_all(10));
    const sheaf_vec3 fade = vec3_mul(vec3_mul(within, within), vec3_mul(within, ramp));
    float sum = 0;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint32_t i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        const uint32_t hash =
            sheaf_noise_shuffle(sheaf_noise_shuffle(sheaf_noise_shuffle(x + i) + y + j) + z + k);
        const float share = (i ? fade.x : 1 - fade.x) * (j ? fade.y : 1 - fade.y) * (k ? fade.z : 1 - fade.z);
        sum +=
            share * vec3_dot(gradients[hash & 15], vec3_sub(within, vec3_of((float)i, (float)j, (float)k)));
    }
    return sum;
}

#endif
