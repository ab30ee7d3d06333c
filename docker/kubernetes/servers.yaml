apiVersion: v1
kind: Service
metadata:
  name: bitstep
spec:
  clusterIP: None
  # The proxy must keep sending a restarting server's worlds to that server, so its name stays.
  publishNotReadyAddresses: true
  selector:
    app: bitstep
  ports:
    - {name: tcp, port: 7350}
    - {name: http, port: 7351}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: bitstep
spec:
  serviceName: bitstep
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: bitstep
  template:
    metadata:
      labels:
        app: bitstep
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
      containers:
        - name: bitstep
          image: bitstep
          env:
            - name: BITSTEP_TOKEN
              valueFrom:
                secretKeyRef: {name: bitstep-token, key: token}
          ports:
            - {name: tcp, containerPort: 7350}
            - {name: http, containerPort: 7351}
          # The port opens once every world has resumed, which can take a while.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
