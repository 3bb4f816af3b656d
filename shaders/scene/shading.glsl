// What the scene's surfaces share: the inputs, the light and filtered patterns.

#include "scene/scene.glsl"

layout(location = 0) in Point point;
layout(location = 5) flat in Paint paint;

const vec3 SUNLIGHT = vec3(1.0, 0.80, 0.60);
const vec3 SKYLIGHT = vec3(0.22, 0.27, 0.45);
const vec3 HAZE = vec3(0.50, 0.30, 0.33);

// A wave of period 1 that is 1 within a quarter of each whole number and -1 elsewhere, averaged over
// `width`. Its integral is a triangle wave, so the mean is exact and nothing shimmers.
float square_wave(float at, float width) {
    width = max(width, 1e-3);
    vec2 integral = abs(fract(at + 0.75 + vec2(0.5, -0.5) * width) - 0.5);
    return (integral.x - integral.y) / width;
}

float square_wave(float at) {
    return square_wave(at, fwidth(at));
}

// 1 where `distance` is negative and 0 where it is positive, with an edge one pixel wide.
float fill(float distance) {
    return clamp(0.5 - distance / max(fwidth(distance), 1e-6), 0.0, 1.0);
}
