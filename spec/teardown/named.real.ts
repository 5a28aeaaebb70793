import test from 'ava';
import { labTenant } from '../support/lab-tenant.js';
import { namedScenarios } from './named-scenarios.js';

namedScenarios(test, () => labTenant());
