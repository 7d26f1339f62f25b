#!/usr/bin/env bash
# Installs the Debian package on this machine, uses it, and removes it again.
if ((EUID != 0)) || [[ $(dpkg-query -W -f='${db:Status-Status}' sgc 2>/dev/null) == installed ]]; then
  echo "Skipped: this test needs root, and a machine without the package sgc."
  exit 77
fi
# shellcheck source=tests/install/installed.sh
source "$(dirname "$0")/installed.sh"

make_project repository repository/build -DSG_BUILD_TESTS=OFF -DPython_EXECUTABLE=/usr/bin/python3 "$same_flags"
quietly cpack --config repository/build/CPackConfig.cmake -B .
rm -rf repository _CPack_Packages
dpkg-deb --field sgc_*.deb Depends Installed-Size
du -h sgc_*.deb

(
  trap 'quietly dpkg --purge sgc' EXIT
  quietly dpkg --install sgc_*.deb
  use_installation /usr /usr/bin/python3
  make_project "$checkout/examples/embedding" embedding
  quietly embedding/find_curves
  for file in man1/sgc.1.gz bash-completion/completions/sgc zsh/vendor-completions/_sgc; do
    [[ $(dpkg --listfiles sgc) == *"/$file"* ]] || fail "the package lacks $file"
  done
)
[[ ! -e /usr/lib/python3/dist-packages/sg ]] || fail "removing the package left files behind"
