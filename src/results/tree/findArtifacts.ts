/** Where in a build the results are. Nothing is walked: one build can hold a folder of logs for each of 5,000 nodes. */
import { groups } from 'd3-array';
import { compareText } from '../../model/labels';
import { isProfile } from '../../model/profile';
import { joinPath, type Listing } from '../../storage/storage';
import { findResultFiles, together, type FolderContent, type Tree } from './findResultFiles';
import { ARTIFACTS, visibleFolders } from './layout';

/** kube-burner's output. */
const METRICS_FOLDER = /^(collected-metrics|metrics-[\da-f]{8}-)/;
/** What a step of OpenShift's CI may keep results in. */
const RESULTS_FOLDER = /metrics|results?|reports?/i;

/** What ci-operator leaves at the top of `artifacts`. */
const CI_OPERATOR = /^(ci-operator|junit_operator)/;
/** Its own folders, and the steps that build a cluster and gather hundreds of megabytes of its objects. */
const NO_TEST = /^(build-resources|build-logs|release)$|^(ipi|upi|gather)-|must-gather/;

/** More folders than this that are named alike are nodes'. Fewer would take sibling tests for nodes. */
const MOST_ALIKE = 5;
/** A build has a test or two, of some dozens of steps. Each that is looked into costs a listing. */
const MOST_TESTS = 10;
const MOST_STEPS = 100;

/** `top` is the listing of `folder`: a build's `artifacts`, or the build itself if it has none. */
export async function findArtifacts(tree: Tree, folder: string, top: Listing, signal?: AbortSignal) {
  const list = (path: string) => tree.storage.list(path, signal);

  async function within(path: string, listing: Listing, inner: RegExp): Promise<FolderContent> {
    const below = visibleFolders(listing).filter((name) => inner.test(name));
    const paths = likeliest(below, MOST_STEPS).map((name) => joinPath(path, name));
    return together([
      findResultFiles(tree, path, listing.files, signal),
      ...paths.map(async (each) => findResultFiles(tree, each, (await list(each)).files, signal)),
    ]);
  }

  /** OpenShift's `artifacts/TEST/STEP/artifacts`. */
  async function inSteps(test: string): Promise<FolderContent> {
    const steps = visibleFolders(await list(test)).filter((name) => !NO_TEST.test(name));
    const paths = likeliest(steps, MOST_STEPS).map((step) => joinPath(test, step, ARTIFACTS));
    return together(paths.map(async (path) => within(path, await list(path), RESULTS_FOLDER)));
  }

  const own = await within(folder, top, METRICS_FOLDER);
  const isCiOperator = top.files.some(({ name }) => CI_OPERATOR.test(name));
  const hasResults = own.found.some(({ metric = '' }) => !isProfile(metric));
  if (!folder.endsWith(ARTIFACTS) || (hasResults && !isCiOperator)) {
    return own;
  }
  const tests = visibleFolders(top).filter((name) => !NO_TEST.test(name) && !METRICS_FOLDER.test(name));
  return together([own, ...likeliest(withoutNodes(tests), MOST_TESTS).map((test) => inSteps(joinPath(folder, test)))]);
}

/** All of them if they are few. Should nodes have names of their own, the longest are still likelier to be tests. */
function likeliest(folders: string[], most: number): string[] {
  const candidates = folders.length > most ? withoutNodes(folders) : folders;
  return candidates.toSorted((a, b) => b.length - a.length || compareText(a, b)).slice(0, most);
}

function withoutNodes(folders: string[]): string[] {
  const scheme = (name: string) => name.replace(/(?<=-)[^-]*$/, '').replace(/[\da-f]+/g, '');
  return groups(folders, scheme).flatMap(([, alike]) => (alike.length > MOST_ALIKE ? [] : alike));
}
