import test from 'ava';
import { listeningProject } from '../support/juju-world.js';
import { namedScenarios } from './named-scenarios.js';

namedScenarios(test, listeningProject);
