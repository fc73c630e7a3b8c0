# shellcheck shell=bash
# Sourced from the repository's root. It defines `cross`, a cargo that has the other targets, and installs that
# from conda-forge the first time, since a distribution's or an offline rustup may have only the host's.
# EMBERLANE_CROSS_TOOLCHAIN names another folder for it.

cross_target=${CARGO_TARGET_DIR:-target}/cross
toolchain=$(realpath -m "${EMBERLANE_CROSS_TOOLCHAIN:-$cross_target/toolchain}")

if [[ ! -d $toolchain/lib/rustlib/wasm32-unknown-unknown ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "error: micromamba is needed to install the cross toolchain into $toolchain" >&2
        exit 1
    fi
    # The workspace's rust-version, so this also shows that it is enough.
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
        {rust,rust-src,rust-std-aarch64-unknown-linux-gnu,rust-std-wasm32-unknown-unknown}=1.94.0
fi

# Only -Zbuild-std needs RUSTC_BOOTSTRAP, but the procedural macros are built anew whenever it changes.
cross() {
    RUSTC_BOOTSTRAP=1 PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$cross_target \
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128" \
        "$toolchain/bin/cargo" "$@"
}
