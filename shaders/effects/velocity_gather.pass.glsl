// What a pixel sees during the exposure, as two layers. In front are other surfaces that sweep over
// it, found along the velocity of the neighbourhood's fastest or nearest mover. Behind is its own
// surface, and whatever that uncovers, found along its own velocity.

#include "effects/velocity_params.glsl"
#include "pass/history.glsl"
#include "effects/velocity.glsl"
#include "effects/velocity_line.glsl"
#include "effects/velocity_tile.glsl"

layout(constant_id = 10) const bool COPY_STILL_TILES = true;

layout(binding = 4) uniform utexture2D neighbourhoods;

struct Centre {
    ivec2 pixel;
    vec2 travel;
    float nearness;
};

// A line to sample, and how much each of its samples may add to either layer.
struct Line {
    vec2 travel;
    float first;
    float front_share;
    float back_share;
    // The direction of the other line, if that finds fronts too. A surface counts on the one that it follows.
    vec2 rival;
};

// Weighted sums of light.
struct Layers {
    vec4 front, back;
    float front_weight, back_weight;
};

// Across one surface velocity changes gradually, so a jump marks another surface even where the two
// touch. Of two at the same depth, as sprites are, the faster is in front.
bool is_in_front(Centre centre, vec2 v, float near, float distance) {
    vec2 jump = v - centre.travel;
    float gradual = 0.25 + 0.2 * distance, tie = 1e-3 * centre.nearness + 1e-9;
    bool faster = dot(v, v) > dot(centre.travel, centre.travel);
    return dot(jump, jump) > gradual * gradual && near > centre.nearness + (faster ? -tie : tie);
}

void gather(inout Layers layers, Centre centre, Line line, float progress) {
    float along = line.first + progress, extent = max(length(line.travel), STILL);
    ivec2 at = on_line(centre.pixel, line.travel, along);
    vec4 seen = light(0, at);
    vec2 v = travel(at);
    bool in_front = is_in_front(centre, v, nearness(at), abs(along) * extent);

    // How far the sample sweeps, as a part of the line. It covers the centre only if it gets there,
    // and then for longer the slower it is.
    float sweep = abs(dot(v, line.travel / extent)), reach = min(sweep / extent, 1.0);
    float covers = clamp((reach - abs(along)) * float(params.samples) * 0.5 + 0.5, 0.0, 1.0) / max(reach, 1.0 / float(params.samples));
    bool follows = sweep >= max(STILL, abs(dot(v, line.rival)));
    float front = in_front && follows ? line.front_share * covers : 0.0;
    // What a surface in front hides is unknown, so the other samples stand in for it.
    float back = in_front ? 0.0 : line.back_share;
    layers.front += front * seen;
    layers.front_weight += front;
    layers.back += back * seen;
    layers.back_weight += back;
}

// Whether `mover` may pass in front of the centre, on a line that the centre's own does not cover.
bool needs_own_line(Mover mover, vec2 own, float own_nearness) {
    float speed = dot(mover.travel, mover.travel), own_speed = dot(own, own);
    bool alike = abs(dot(mover.travel, own)) >= 0.8 * max(speed, own_speed);
    return !alike && speed > 0.0 && mover.nearness >= own_nearness * (speed > 4.0 * own_speed ? 0.98 : 1.02);
}

// Samples come in pairs: one on each of two lines, or interleaved on one.
void choose_lines(Centre centre, Tile around, float stride, out Line a, out Line b) {
    vec2 own = limited(centre.travel), fastest = around.fastest.travel, nearest = around.nearest.travel;
    bool by_fastest = needs_own_line(around.fastest, own, centre.nearness);
    bool by_nearest = needs_own_line(around.nearest, own, centre.nearness);
    vec2 passing = by_nearest && !by_fastest ? nearest : fastest;
    float share = 0.5 * stride;

    bool still = is_still(own);
    bool crossed = still && by_fastest && by_nearest && abs(dot(normalize(fastest), normalize(nearest))) < 0.7;
    if (crossed || !still && (by_fastest || by_nearest)) {
        vec2 second = crossed ? nearest : own;
        a = Line(passing, (0.5 + dither(centre.pixel, 2.0 * passing)) * stride - 1.0, share, 0.0, vec2(0.0));
        b = Line(second, (0.5 + dither(centre.pixel, 2.0 * second)) * stride - 1.0, 0.0, 1.0, vec2(0.0));
        if (crossed) {
            a.rival = normalize(nearest);
            b = Line(nearest, b.first, share, 0.0, normalize(fastest));
        }
    } else {
        vec2 both = still ? passing : own;
        float first = (0.25 + 0.5 * dither(centre.pixel, both)) * stride - 1.0;
        a = b = Line(both, first, 0.5 * share, still ? 0.0 : 1.0, vec2(0.0));
        b.first += 0.5 * stride;
    }
}

vec4 effect(ivec2 pixel) {
    vec4 stored = texel(0, pixel);
    uvec4 around = texelFetch(neighbourhoods, pixel >> params.tile_shift, 0);
    if (COPY_STILL_TILES && (around.x | around.z) == 0) return texel_to_target(stored);

    Centre centre = Centre(pixel, travel(pixel), nearness(pixel));
    int pairs = (params.samples + 1) / 2;
    float stride = 2.0 / float(pairs);
    Line a, b;
    choose_lines(centre, unpacked(around), stride, a, b);

    Layers layers = Layers(vec4(0.0), vec4(0.0), 0.0, 0.0);
    for (int i = 0; i < pairs; i++) {
        gather(layers, centre, a, float(i) * stride);
        gather(layers, centre, b, float(i) * stride);
    }
    if (layers.front_weight + layers.back_weight == 0.0) return texel_to_target(stored);
    vec4 back = layers.back_weight > 0.0 ? layers.back / layers.back_weight : light(0, pixel);
    return light_to_target(layers.front / max(layers.front_weight, 1.0) + back * max(1.0 - layers.front_weight, 0.0), pixel);
}
