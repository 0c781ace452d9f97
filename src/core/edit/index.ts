export { bareEdit, type Edited, type EditRefused, type EditResult, edit } from './edit.ts';
export type { LineChange } from './line-history.ts';
export type { Neighbour } from './neighbour.ts';
export type { EditNote } from './note-wordings.ts';
export { obstacleIn } from './obstacle.ts';
export { type Refusal, refusal } from './refusal.ts';
export type { Remedy } from './remedies.ts';
export type { EditRequest } from './request.ts';
