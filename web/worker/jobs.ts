import { findFaults, fixSafely, surveyAccess } from './audit.ts';
import { flip, propose } from './authoring.ts';
import { compare } from './compare.ts';
import { decide, describeFile } from './decision.ts';
import { attach, grid, gridAsCsv } from './grid.ts';
import { pathTree } from './path-tree.ts';
import { exampleOfRule, sampleUrls } from './samples.ts';
import { sitemapPages } from './sitemap.ts';

/** All that the page asks of its workers. */
export const jobs = {
  attach,
  compare,
  decide,
  describeFile,
  exampleOfRule,
  findFaults,
  fixSafely,
  flip,
  grid,
  gridAsCsv,
  pathTree,
  propose,
  sampleUrls,
  sitemapPages,
  surveyAccess,
};

export type Jobs = typeof jobs;
