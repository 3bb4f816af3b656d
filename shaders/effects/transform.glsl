// Moves a picture about the frame's centre. Include this before declaring `Params`.

#include "pass/rounding.glsl"

// One step, undone.
struct Transform {
    vec2 inverse_scale;
    vec2 shift;
    // The cosine and sine of the turn.
    vec2 turn;
    float twist_turns;
    float unused;
};

// Several steps, undone. Taking them one at a time needs no sine or power for each.
struct Steps {
    float count;
    vec2 inverse_scale;
    vec2 turn;
};

const Steps NO_STEPS = Steps(0.0, vec2(1.0), vec2(1.0, 0.0));

// With y pointing down, this is counter-clockwise.
vec2 turned_back(vec2 p, vec2 turn) {
    return vec2(turn.x * p.x + turn.y * p.y, turn.x * p.y - turn.y * p.x);
}

Steps one_more(Steps steps, Transform transform) {
    vec2 turn = turned_back(steps.turn, transform.turn * vec2(1.0, -1.0));
    return Steps(steps.count + 1.0, min(steps.inverse_scale * transform.inverse_scale, 1e12), turn);
}

// 0 at the frame's centre and 1 at its corner pixels.
float radius(vec2 from_centre, ivec2 size) {
    return sqrt(dot(from_centre, from_centre) * (4.0 / max(dot(vec2(size - 1), vec2(size - 1)), 1.0)));
}

// Where `pixel` was before the picture moved.
vec2 before_moving(Transform transform, bool twists, Steps steps, ivec2 pixel, ivec2 size) {
    vec2 centre = vec2(size - 1) * 0.5;
    vec2 p = vec2(pixel) - centre - steps.count * transform.shift;
    if (twists) {
        float turns = steps.count * transform.twist_turns * (1.0 - radius(p, size));
        // sin and cos are only accurate near zero.
        float angle = 6.28318530718 * (turns - whole(vec4(turns)).x);
        p = turned_back(p, vec2(cos(angle), sin(angle)));
    }
    return centre + turned_back(p, steps.turn) * steps.inverse_scale;
}
