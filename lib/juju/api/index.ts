export { connectController } from './controller.js';
export { JujuError, type Meaning } from './errors.js';
export type { ApiOptions, ApiTarget, ControllerApi, Force, HostedModel, ModelStatus } from './types.js';
