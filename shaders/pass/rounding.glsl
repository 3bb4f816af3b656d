#ifndef ROUNDING_GLSL
#define ROUNDING_GLSL

// roundEven(), for values up to 2^22. A GPU adds eight times as fast as it rounds.
vec4 whole(vec4 v) {
    precise vec4 rounded = (v + 12582912.0) - 12582912.0;
    return rounded;
}

#endif
