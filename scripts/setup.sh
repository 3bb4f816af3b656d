# shellcheck shell=bash
# What the other scripts share. Source it from the repository's root.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/afterimage

say() { echo "afterimage: $*" >&2; }

fail() {
    say "$@"
    exit 1
}

have() { command -v "$1" >/dev/null; }

# Installs those of the named Debian packages that are missing.
need_packages() {
    if ! have apt-get; then
        say "this is not Debian or Ubuntu, so nothing is installed; it needs the equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | sort -u) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "missing, so installing: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq || say "some package lists are out of date"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# What building and running the programs needs.
need_basics() {
    have cargo || PATH=$HOME/.cargo/bin:$PATH
    have cargo || fail "Rust is missing; install it from https://rustup.rs and run this again"
    local packages=(g++ glslc libshaderc-dev libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)
    compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null ||
        packages+=(mesa-vulkan-drivers)
    need_packages "${packages[@]}"
}

# Installs a conda-forge package in "$cache/$1". Fails if there is no conda client, or it cannot.
need_conda() {
    local prefix=$cache/$1 package=$2 client
    compgen -G "$prefix/conda-meta/${package%%[<>=]*}-*.json" >/dev/null && return
    for client in micromamba mamba conda; do
        have "$client" || continue
        say "installing conda-forge's $package in $prefix"
        "$client" create -y -q -p "$prefix" --override-channels -c conda-forge "$package" >&2 && return
    done
    return 1
}
