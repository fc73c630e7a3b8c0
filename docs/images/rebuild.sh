#!/usr/bin/env bash
# Rebuilds the pictures in this folder: all of them, or those that are named.
#
#     [EMBERLANE=PROGRAM] docs/images/rebuild.sh [banner] [editor] [gallery] [profile] [viewer]
#
# It needs ImageMagick and img2webp, and for the viewer and the editor Xvfb, xdotool, jq, pngquant and a Vulkan driver.
set -euo pipefail

pictures=("$@")
(($#)) || pictures=(banner editor gallery profile viewer)
for picture in "${pictures[@]}"; do
    [[ $picture =~ ^(banner|editor|gallery|profile|viewer)$ ]] || { echo "error: no picture is called $picture" >&2; exit 2; }
done

emberlane=${EMBERLANE:-}
[[ $emberlane != */* ]] || emberlane=$(realpath "$emberlane")
cd "$(dirname "$0")/../.."
if [[ -z $emberlane ]]; then
    cargo build --release -p emberlane-cli
    emberlane=${CARGO_TARGET_DIR:-target}/release/emberlane
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# draw OUT EFFECT FLAGS...
draw() {
    "$emberlane" render "effects/$2" -o "$work/$1" --backend cpu --threads 1 "${@:3}"
}

# Four effects side by side, as an animation. A contact sheet gives the frames without a GIF's dither.
banner() {
    local side=240 gap=2 panel=0 effect flags frame
    while read -r effect flags; do
        # shellcheck disable=SC2086 # The flags are several words.
        draw sheet.png "$effect" --size $side --supersample 4 --sheet 60 --columns 10 --duration 3 $flags
        convert "$work/sheet.png" -crop $((side + gap))x$((side + gap)) +repage -crop ${side}x$side+0+0 +repage \
            "$work/panel-$((panel++))-%d.ppm"
    done <<'END'
native/slash.ember     --time 0
native/dissolve.ember  --time 0.5
native/shield.ember    --time 0.5
native/beam.ember      --time 5
END
    # It opens in the middle of a swing, for a reader who is shown only the first frame.
    for frame in {0..59}; do
        convert "$work"/panel-?-$(((frame + 20) % 60)).ppm +append "$work/frame-$((100 + frame)).ppm"
    done
    # Every frame is a key frame, since lossy differences leave blocks behind in fading smoke.
    img2webp -kmax 1 -lossy -q 60 -d 50 "$work"/frame-*.ppm -o docs/images/banner.webp
}

# In the order of the table in effects/README.md.
gallery() {
    local cells=() cell effect flags
    while read -r effect flags; do
        cell=cell-${#cells[@]}.png
        cells+=("$work/$cell")
        # shellcheck disable=SC2086 # The flags are several words.
        draw "$cell" "$effect" --size 320 --supersample 4 $flags
    done <<'END'
native/slash.ember
native/smoke.ember         --time 1.1
native/muzzle-flash.ember
native/shield.ember
native/beam.ember
native/leaves.ember        --time 3
native/dissolve.ember
native/rain.ember          --time 2
native/fire.ember          --time 1 --set intensity=0.85 --look-at 0,1.25,0 --view-height 3.6
native/tornado.ember       --time 0
native/waterfall.ember     --time 1.5 --yaw 20
native/curl.ember          --time 3
native/homing.ember        --time 0.3
native/explosion.ember     --time 0.47 --pitch 14 --look-at -0.3,1.5,0 --view-height 9.5
native/rift.ember          --time 1 --yaw 25 --look-at 0,1.15,0 --view-height 3.7
native/smoke-signal.ember  --time 1 --zoom 0.95
native/pond.ember          --time 1 --pitch 22 --look-at 0,0.35,0 --view-height 2.8
native/missiles.ember      --time 1.3 --zoom 0.95
native/confetti.ember      --time 1.3
native/will-o-wisps.ember  --time 1
aurora/thunderbolt.mdl     --time 2.45
aurora/aura.mdl            --time 2.5 --pitch 22
galaxy.particle.json       --time 1
fireworks.particle.json    --time 2 --seed 5 --zoom 1.1
fission/coins.txt          --time 4
rocket-club/snow.ini       --time 8 --background 14233c
rocket-club/lava.ini       --time 5 --zoom 0.88
talesmith/pickup.tscene    --time 0.22 --zoom 0.88
END
    montage "${cells[@]}" -tile 4x -geometry +0+0 -strip -quality 85 -sampling-factor 1x1 docs/images/gallery.jpg
}

profile() {
    # The budget is there to be missed, for which the status is 1.
    "$emberlane" profile effects/fireworks.particle.json --threads 1 --replays 25 --budget-ms 0.008 \
        --plot "$work/profile.svg" >/dev/null || (($? == 1))
    mv "$work/profile.svg" docs/images/
}

# On an X server of its own. The timings in its panel take some seconds to settle.
viewer() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    WINIT_X11_SCALE_FACTOR=1 xvfb-run --auto-servernum --server-args '-screen 0 1040x720x24' bash -ec '
        "$0" play effects/native/rift.ember --size 1040x720 --yaw 25 --zoom 0.9 --threads 1 &
        trap "kill $!" EXIT
        timeout 60 xdotool search --sync --name emberlane >/dev/null
        xdotool mousemove 1039 719 sleep 12
        import -silent -window root -strip "PNG24:$1"' "$emberlane" "$work/viewer.png"
    pngquant --force --speed 1 --output docs/images/viewer.png "$work/viewer.png"
}

editor() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    EMBERLANE_WIDGETS=$work/widgets.json XDG_STATE_HOME=$work WINIT_X11_SCALE_FACTOR=1 \
        xvfb-run --auto-servernum --server-args '-screen 0 1280x800x24' bash -ec '
        "$0" edit effects/native/fire.ember --size 1280x800 --time 2.6 --yaw 35 --pitch 16 --zoom 1.1 --set intensity=0.7 --threads 1 &
        trap "kill $!" EXIT
        for name in "emitter smoke" Spawn Launch Particles curves.glow curves.fade; do
            middle="select(.still) | first(.widgets[] | select(.name == \"$name\")).rect | (.[0] + .[2]) / 2, (.[1] + .[3]) / 2 | floor"
            for _ in {1..60}; do at=$(jq -e "$middle" "$EMBERLANE_WIDGETS" 2>/dev/null) && break || sleep 1; done
            xdotool mousemove $at sleep 1 click 1 sleep 2
        done
        xdotool mousemove 640 12 sleep 3
        import -silent -window root -strip "PNG24:$1"' "$emberlane" "$work/editor.png"
    pngquant --force --speed 1 --output docs/images/editor.png "$work/editor.png"
}

for picture in "${pictures[@]}"; do
    "$picture"
done
