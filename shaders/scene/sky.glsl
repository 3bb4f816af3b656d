// An evening sky with clouds and hills, or a dark backdrop indoors.

// Smooth, irregular and from -1 to 1. Waves that bend each other need no texture and no hash.
float billows(vec2 at) {
    at += 0.6 * sin(1.7 * at.yx + vec2(1.0, 4.0));
    float broad = sin(at.x) * sin(at.y);
    at = mat2(1.9, 1.3, -1.3, 1.9) * at;
    at += 0.7 * sin(1.3 * at.yx);
    return 0.7 * broad + 0.3 * sin(at.x) * sin(at.y);
}

// The height of a range of hills. `bearing` is on the unit circle, so the range closes on itself.
float ridge(vec2 bearing) {
    vec4 waves = vec4(4.0, 9.0, 21.0, 47.0) * bearing.xyxy + vec4(3.0, -5.0, 13.0, -29.0) * bearing.yxyx;
    return 0.5 + dot(abs(sin(waves)) - 0.6, vec4(-0.5, -0.3, -0.14, -0.05));
}

vec3 evening(vec3 direction) {
    float height = max(direction.y, 0.0);
    vec3 sky = mix(vec3(1.0, 0.52, 0.26), vec3(0.36, 0.22, 0.42), smoothstep(-0.02, 0.13, height));
    sky = mix(sky, vec3(0.035, 0.07, 0.24), smoothstep(0.04, 0.27, height));

    float cover = billows(direction.xz / (height + 0.1) * 2.4);
    vec3 cloud = mix(vec3(1.0, 0.58, 0.38), vec3(0.50, 0.28, 0.42), smoothstep(0.05, 0.24, height));
    sky = mix(sky, cloud, 0.7 * smoothstep(0.1, 0.7, cover) * smoothstep(0.03, 0.1, height));

    vec2 bearing = direction.xz * inversesqrt(max(dot(direction.xz, direction.xz), 1e-6));
    float mist = exp2(-70.0 * height);
    sky = mix(sky, mix(vec3(0.36, 0.20, 0.31), HAZE, mist), fill(direction.y - 0.018 - 0.05 * ridge(bearing)));
    return mix(sky, mix(vec3(0.16, 0.11, 0.23), HAZE, mist), fill(direction.y - 0.008 - 0.03 * ridge(bearing.yx)));
}

vec3 sky_light(vec3 ray) {
    return scene.outdoors ? evening(normalize(ray)) : vec3(0.006, 0.008, 0.018);
}
