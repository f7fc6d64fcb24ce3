# The tests pass on Node 24 too.
source .ci/tools.sh
need_conda node24 nodejs=24
export PATH=$TOOLS/node24/bin:$PATH
[[ $(node --version) == v24.* ]]
node node_modules/vitest/vitest.mjs run --reporter=dot
