#version 460
// A frame of the ring, scaled to the viewport, as an sRGB screen should show it.

struct Params {
    vec2 corner;
    // Pixels of the frame for each pixel of the screen.
    vec2 scale;
    int age;
};
#include "pass/history.glsl"
#include "effects/bilinear.glsl"

// Whether the frame is shown at its own size, and needs no filtering.
layout(constant_id = 10) const bool UNSCALED = false;

layout(location = 0) out vec4 target;

// Ordinary video is filtered by the hardware as it is stored, as players do.
const bool PLAIN = CURVE == SRGB && ALPHA == OPAQUE && !FLOAT_FRAMES;
const float MOST_TAPS_A_SIDE = 4.0;
// The cd/m² of white paper in HDR (ITU-R BT.2408), which is white on an sRGB screen.
const float PAPER_WHITE = 203.0;
// Brighter light than this is compressed, to leave room for highlights.
const float KNEE = 0.6;
const mat3 BT2020_TO_BT709 = mat3(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);

DEFINE_BILINEAR(filtered_light, light, frames.size)

vec4 tap(vec2 at) {
    if (!PLAIN) return filtered_light(params.age, at - 0.5);
    return textureLod(ring, vec3(at / vec2(frames.size), layer_of(params.age)), 0.0);
}

// The mean of the frame under one pixel of the screen.
vec4 footprint(vec2 pixel) {
    if (UNSCALED) return PLAIN ? texel(params.age, inside(ivec2(pixel))) : light(params.age, inside(ivec2(pixel)));
    // A bilinear tap covers two pixels a side.
    vec2 taps = min(ceil(params.scale / 2.0), MOST_TAPS_A_SIDE);
    vec4 sum = vec4(0.0);
    for (float y = 0.5; y < taps.y; y++) {
        for (float x = 0.5; x < taps.x; x++) sum += tap((pixel + vec2(x, y) / taps) * params.scale);
    }
    return sum / (taps.x * taps.y);
}

vec3 tone_map(vec3 l) {
    if (CURVE == SRGB || FLOAT_FRAMES) return l;
    // HLG is scene light, which a 1,000 cd/m² display raises to a gamma of 1.2.
    float luminance = max(dot(l, vec3(0.2627, 0.678, 0.0593)), NEARLY_ZERO);
    l *= (CURVE == PQ ? 10000.0 : 1000.0 * pow(luminance, 0.2)) / PAPER_WHITE;
    l = max(BT2020_TO_BT709 * l, 0.0);
    // One factor for all three channels keeps the hue.
    float peak = max(max(l.r, l.g), l.b), over = peak - KNEE, room = 1.0 - KNEE;
    return over > 0.0 ? l * (KNEE + room * over / (over + room)) / peak : l;
}

void main() {
    vec2 pixel = floor(gl_FragCoord.xy) - params.corner;
    vec4 shown = footprint(pixel);
    if (!PLAIN) {
        ivec2 square = ivec2(pixel) / 8;
        float checker = ((square.x + square.y) & 1) == 0 ? 0.03 : 0.06;
        shown = encode(SRGB, vec4(tone_map(shown.rgb) + checker * (1.0 - min(shown.a, 1.0)), 1.0));
    }
    target = vec4(TARGET == SRGB_TARGET ? srgb_decode(shown.rgb) : shown.rgb, 1.0);
}
