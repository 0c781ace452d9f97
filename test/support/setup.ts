import fc from 'fast-check';

// Seeded, so that a failure repeats. SEED=n tries other cases.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 9309) });
