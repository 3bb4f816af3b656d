// An endless tiled floor that fades into the haze, with a soft shadow for each object.

// How much of the sun and of the sky reaches `spot`. A capsule stands in for each object.
vec2 exposure(vec3 spot) {
    vec2 from_sun = vec2(dot(spot, scene.sun[0].xyz), dot(spot, scene.sun[1].xyz)), open = vec2(1.0);
    for (int i = 0; i < scene.object_count; i++) {
        vec4 axis = scene.objects[i].shadow_axis, foot = scene.objects[i].foot;
        vec2 offset = from_sun - axis.xy;
        float along = clamp(dot(offset, axis.zw) / (dot(axis.zw, axis.zw) + 1e-6), 0.0, 1.0);
        vec3 to_foot = foot.xyz - spot;
        float nearness = inversesqrt(dot(to_foot, to_foot));
        float penumbra = 0.03 + 0.05 / nearness;
        open.x *= smoothstep(-penumbra, penumbra, length(offset - along * axis.zw) - foot.w);
        open.y *= 1.0 - min(1.6 * foot.w * foot.w * foot.y * nearness * nearness * nearness, 0.85);
    }
    return open;
}

vec3 floor_light(vec3 ray) {
    float reach = scene.eye.y / max(-ray.y, 1e-4);
    vec3 spot = scene.eye + reach * ray;
    vec2 tile = mat2(0.3, 0.3, -0.3, 0.3) * spot.xz;
    float checks = square_wave(tile.x) * square_wave(tile.y);
    vec3 color = mix(vec3(0.05, 0.065, 0.14), vec3(0.12, 0.14, 0.26), 0.5 + 0.5 * checks);
    vec2 open = exposure(spot);
    vec3 light = color * (1.3 * scene.sun[2].y * open.x * SUNLIGHT + SKYLIGHT) * open.y;
    float clearness = exp2(-0.018 * max(length(spot.xz) - 5.0, 0.0));
    return mix(HAZE, light, clearness);
}
