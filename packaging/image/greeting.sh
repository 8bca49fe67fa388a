# shellcheck shell=sh
case $- in
*i*) echo "Type 'warpglass' for the window, 'warpglass web' for it in a browser, or 'warpglass --help'." ;;
esac
