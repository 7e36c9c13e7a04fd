import { quoted } from '@muster/sandbox';

// The sandbox does all that touches a copy's files, since a setup may have left links to anywhere.

export const hashLockfiles = (globs: readonly string[]): string =>
  `rg --files --null --hidden --no-require-git --sort=path ${quoted(...[...globs, '!.git', '!node_modules', '!.venv'].flatMap((glob) => ['--glob', glob]))} . | xargs -0r sha256sum`;

/** In ~/.npmrc, say, a secret becomes a reference to its variable, so it is neither kept nor shown to a session. */
export const scrub = (names: readonly string[]): string => `
  for name in ${names.join(' ')}; do
    rg --files-with-matches --null -uuu --multiline --fixed-strings --file <(printf %s "\${!name}") . "$HOME" "\${XDG_CACHE_HOME:-.}" |
      xargs -0r "$AGENT_NODE" -e '
        const [name, ...paths] = process.argv.slice(1), value = Buffer.from(process.env[name]).toString("latin1");
        for (const path of paths) {
          const [{ mode }, text] = [fs.statSync(path), fs.readFileSync(path, "latin1")];
          if (!text.includes(value)) continue;
          fs.chmodSync(path, mode | 0o200);
          fs.writeFileSync(path, text.replaceAll(value, () => "\${" + name + "}"), "latin1");
          console.log("[" + name + " was taken out of " + path + ".]");
        }' -- "$name" || exit
  done`;

const GIT = 'git -c core.fsmonitor=false';
const OTHERS = `${GIT} ls-files -z --others --directory`;

/** What the setup made and git does not ignore would otherwise end up in the session's commits. */
export const SAVE = `set -eo pipefail
  { ${OTHERS}; ${GIT} submodule --quiet foreach --recursive '${OTHERS} | sed -z "s|^|$displaypath/|"'; } |
    tar --create --file "$RESULT/files.tar" --null --verbatim-files-from --files-from -
  tar --create --file "$RESULT/home.tar" --directory "$HOME" .
  ${OTHERS} --exclude-standard | sed -z 's/[][*?\\\\ ]/\\\\&/g; s|^|/|' | tr '\\0' '\\n' >"$RESULT/exclude"
  mkdir -p .git/info; cat "$RESULT/exclude" >>.git/info/exclude
  cp -Rn --reflink=auto --no-dereference --preserve=mode,timestamps "$SETUP_CACHE/." "$CACHE" || true`;

export const RESTORE = `set -e
  tar --extract --skip-old-files --file "$RESULT/files.tar"
  tar --extract --skip-old-files --file "$RESULT/home.tar" --directory "$HOME"
  mkdir -p .git/info; cat "$RESULT/exclude" >>.git/info/exclude`;
